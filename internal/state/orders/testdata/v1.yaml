# An order of format version 1. Every release must be able to read it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: mcgc-drain-28d74beaab013bb88c22
  namespace: mcgc-system
  labels:
    mcgc/orders-for: antrea-multicluster
  creationTimestamp: "2026-12-29T10:00:00Z"
data:
  version: "1"
  action: drain
  namespace: antrea-multicluster
  clusterID: west
