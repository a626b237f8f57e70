apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "dewpoint.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  serviceName: {{ include "dewpoint.name" . }}
  # No pod needs another to be ready first.
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      {{- include "dewpoint.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "dewpoint.selector" . | nindent 8 }}
      annotations:
        checksum/config: {{ sha256sum .Values.config }}
    spec:
      automountServiceAccountToken: false
      # Their variables could be taken for settings.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      imagePullSecrets:
        {{- range .Values.image.pullSecrets }}
        - name: {{ quote . }}
        {{- end }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      containers:
        - name: dewpoint
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [/opt/dewpoint/dewpoint]
          args:
            - run
            - /etc/dewpoint/config/config.yaml
            - --data-dir=/data
            - --http-host=0.0.0.0
            - --http-port=8080
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - {name: DEWPOINT_BOOTSTRAP, value: {{ quote .Values.kafka.bootstrap }}}
            - {name: DEWPOINT_MEMORY, value: {{ quote .Values.memory }}}
            - {name: DEWPOINT_KAFKA_NUM_STANDBY_REPLICAS, value: "{{ .Values.kafka.standbyReplicas }}"}
            - {name: DEWPOINT_KAFKA_SESSION_TIMEOUT_MS, value: "{{ mul .Values.kafka.sessionTimeoutSeconds 1000 }}"}
            # Static membership: a pod that restarts gets its own shards back, without a rebalance.
            - name: DEWPOINT_KAFKA_GROUP_INSTANCE_ID
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            # Where the other pods ask this one for its shards. Unlike its IP address, the name outlives a restart.
            - name: DEWPOINT_KAFKA_APPLICATION_SERVER
              value: "$(DEWPOINT_KAFKA_GROUP_INSTANCE_ID).{{ include "dewpoint.name" . }}.{{ .Release.Namespace }}.svc:8080"
            {{- with .Values.tokenSecret }}
            - name: DEWPOINT_HTTP_TOKEN
              valueFrom: {secretKeyRef: {name: {{ quote . }}, key: token}}
            {{- end }}
          {{- with .Values.kafka.settingsSecret }}
          envFrom:
            - secretRef: {name: {{ quote . }}}
          {{- end }}
          ports:
            - {name: http, containerPort: 8080}
          # A restore, however long, counts as healthy, so this need only cover the start of the process.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 20
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 10
          resources:
            requests: {cpu: {{ quote .Values.cpu }}, memory: {{ quote .Values.memory }}}
            limits: {memory: {{ quote .Values.memory }}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: state, mountPath: /data}
            - {name: config, mountPath: /etc/dewpoint/config, readOnly: true}
            # RocksDB unpacks its library here.
            - {name: tmp, mountPath: /tmp}
            {{- if .Values.kafka.tlsSecret }}
            - {name: tls, mountPath: /etc/dewpoint/tls, readOnly: true}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: {{ include "dewpoint.name" . }}}}
        - {name: tmp, emptyDir: {}}
        {{- with .Values.kafka.tlsSecret }}
        - {name: tls, secret: {secretName: {{ quote . }}}}
        {{- end }}
  volumeClaimTemplates:
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: {requests: {storage: {{ quote .Values.storage.size }}}}
