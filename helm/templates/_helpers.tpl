{{/* Short enough for the suffixes that a StatefulSet adds to a label. */}}
{{- define "dewpoint.name" -}}
{{- ternary .Release.Name (printf "%s-dewpoint" .Release.Name) (contains "dewpoint" .Release.Name) | trunc 52 | trimSuffix "-" -}}
{{- end }}

{{- define "dewpoint.selector" -}}
app.kubernetes.io/name: dewpoint
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "dewpoint.metadata" -}}
name: {{ include "dewpoint.name" . }}
labels:
  {{- include "dewpoint.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{- define "dewpoint.monitored" -}}
{{ include "dewpoint.metadata" . }}
{{- with .Values.monitoring.labels }}
{{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
