apiVersion: v1
kind: Service
metadata:
  name: isinglass
  labels:
    app.kubernetes.io/name: isinglass
spec:
  selector:
    app.kubernetes.io/name: isinglass
  ports:
    - {name: http, port: 8080, targetPort: http}
