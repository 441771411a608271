# Needs the secret isinglass-tokens and the claim isinglass-data: see docs/operations.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: isinglass
spec:
  # A state folder belongs to one server at a time.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app.kubernetes.io/name: isinglass
  template:
    metadata:
      labels:
        app.kubernetes.io/name: isinglass
    spec:
      # Otherwise the service's name would set ISINGLASS_PORT to a tcp:// address.
      enableServiceLinks: false
      automountServiceAccountToken: false
      # Longer than isinglass.drain.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: isinglass
          image: isinglass
          ports:
            - {name: http, containerPort: 8080}
          env:
            # Half of the limit below; the heap and the JVM take the rest.
            - {name: ISINGLASS_MEMORY, value: 4g}
            - {name: ISINGLASS_METRICS_NEED_TOKEN, value: "false"}
          envFrom:
            - secretRef:
                name: isinglass-tokens
          resources:
            requests: {cpu: "2", memory: 8Gi}
            limits: {cpu: "4", memory: 8Gi}
          startupProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 2
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /q/health/live, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: data, mountPath: /data, readOnly: true}
            - {name: state, mountPath: /state}
            - {name: temporary, mountPath: /tmp}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: isinglass-data, readOnly: true}
        - name: state
          persistentVolumeClaim: {claimName: isinglass-state}
        - name: temporary
          emptyDir: {sizeLimit: 256Mi}
