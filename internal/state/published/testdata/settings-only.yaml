# What release 896cf35 publishes. Do not edit: clusters have such ConfigMaps.
apiVersion: v1
kind: ConfigMap
metadata:
  name: mcgc-leader.antrea-multicluster
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: leader}
data:
  version: "896cf35"
  stale-after: 30m0s
  keep-members: east,west
  park-for: 168h0m0s
  skip-rules: ""
  max-delete-percent: "50"
  grace: 30s
  drain-after: 0s
