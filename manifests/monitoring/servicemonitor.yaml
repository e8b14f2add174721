apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: mcgc
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: monitoring}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: monitoring}
  endpoints:
    - port: metrics
      interval: 30s
      # The target gets its Pod's role, so that `up` tells which roles to expect
      # even when none of them answers. honorLabels keeps mcgc's own label from
      # turning into exported_role.
      honorLabels: true
      relabelings:
        - {action: replace, sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component], targetLabel: role}
