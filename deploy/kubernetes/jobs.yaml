apiVersion: apps/v1
kind: Deployment
metadata:
  name: jobs
spec:
  replicas: 1
  selector:
    matchLabels: {app: jobs}
  template:
    metadata:
      labels: {app: jobs}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001  # most shared volumes ignore this: see docs/deployment.md
        fsGroupChangePolicy: OnRootMismatch  # or each start would walk the whole archive
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: jobs
          image: facedown
          args: [jobs]
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: secrets, optional: true}
          volumeMounts:
            - {name: archive, mountPath: /archive}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: archive
          persistentVolumeClaim: {claimName: archive}
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: archive
spec:
  accessModes: [ReadWriteMany]  # the job worker writes it, and every worker reads it
  resources:
    requests: {storage: 10Gi}
