apiVersion: v1
kind: Namespace
metadata:
  name: facedown
  labels:
    pod-security.kubernetes.io/enforce: restricted
