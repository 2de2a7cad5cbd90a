# kubectl apply -k deploy. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: facedown  # nginx/kubernetes.conf names it too

resources:
  - kubernetes/namespace.yaml
  - kubernetes/redis.yaml
  - kubernetes/worker.yaml
  - kubernetes/jobs.yaml
  - kubernetes/proxy.yaml

images:
  - name: facedown  # add newName: YOUR-REGISTRY/facedown
    newTag: 1.1.0

configMapGenerator:
  - name: settings
    literals:
      - FACEDOWN_REDIS=redis://redis:6379
      - FACEDOWN_ARCHIVE=/archive
      - FACEDOWN_HOST=0.0.0.0
      - FACEDOWN_HTTP_PORT=8080
      - FACEDOWN_METRICS_PORT=9100
      - FACEDOWN_PROXIES=1
  - name: proxy
    files:
      - nginx/nginx.conf
      - workers.conf=nginx/kubernetes.conf
