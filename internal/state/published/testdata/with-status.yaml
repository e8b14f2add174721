# The format with a status. Add fields to it, but change none: clusters have such ConfigMaps.
apiVersion: v1
kind: ConfigMap
metadata:
  name: mcgc-member.kube-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
  annotations:
    mcgc/status: |
      {
        "time": "2040-03-01T12:00:00Z",
        "holds": [{
          "name": "Contested", "message": "undone", "count": 1,
          "objects": [{"kind": "Endpoints", "namespace": "shop", "name": "antrea-mc-web"}]
        }],
        "errors": ["no leader"],
        "failingSince": "2040-03-01T11:55:00Z",
        "usesLease": true,
        "clockAheadSeconds": -7
      }
data:
  version: example
  grace: 30s
  repair: "true"
