# Scraping, alerts and a dashboard for whichever roles run in the cluster. It needs
# the Prometheus Operator. Labels are written out in each object, because a
# component's transformers would also change the role that includes it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [service.yaml, servicemonitor.yaml, alerts.yaml]
configMapGenerator:
  - name: mcgc-dashboard
    namespace: mcgc-system
    files: [mcgc.json=dashboard.json]
    options:
      # With a hash in its name, each apply would leave the old dashboard behind.
      disableNameSuffixHash: true
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: monitoring, grafana_dashboard: "1"}
