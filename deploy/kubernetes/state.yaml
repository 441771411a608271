# Plugins and statistics are small; the room is for spill files and buffered results.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: isinglass-state
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 50Gi
