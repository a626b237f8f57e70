apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "dewpoint.metadata" . | nindent 2 }}
data:
  config.yaml: {{ toJson .Values.config }}
