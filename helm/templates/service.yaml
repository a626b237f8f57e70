apiVersion: v1
kind: Service
metadata:
  {{- include "dewpoint.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  # Metrics and the page matter most while a pod is not ready, and the other pods must find it at once.
  publishNotReadyAddresses: true
  selector:
    {{- include "dewpoint.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
