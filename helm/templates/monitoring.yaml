{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "dewpoint.monitored" . | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "dewpoint.selector" . | nindent 6 }}
  endpoints:
    - {port: http, path: /metrics, interval: 15s}
{{- end }}
{{- if .Values.monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "dewpoint.monitored" . | nindent 2 }}
spec:
  {{- /* The Operator names a job after its Service. */}}
  {{- $own := printf "job=%q, namespace=%q" (default (include "dewpoint.name" .) .Values.monitoring.job) .Release.Namespace }}
  {{- .Files.Get "files/alerts.yml" | replace `job="dewpoint"` $own | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "dewpoint.name" . }}-dashboard
  labels:
    {{- include "dewpoint.selector" . | nindent 4 }}
    grafana_dashboard: "1"
data:
  dewpoint.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
