# The Pods of Jobs have no port named metrics, so they are not scraped.
apiVersion: v1
kind: Service
metadata:
  name: mcgc-metrics
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: monitoring}
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: mcgc}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics}
