# For the people and pipelines that run check, explain, status and history, on a leader or a member.
# It has no Secret: a member's token can write on the leader.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: mcgc-check
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: check}
rules:
  - apiGroups: [""]
    resources: [configmaps, endpoints, namespaces, nodes, pods, serviceaccounts, services]
    verbs: [get, list]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list]
  - apiGroups: [multicluster.x-k8s.io]
    resources: [serviceexports, serviceimports]
    verbs: [get, list]
  - apiGroups: [multicluster.crd.antrea.io]
    resources:
      - clusterclaims
      - clusterinfoimports
      - clustersets
      - gateways
      - labelidentities
      - memberclusterannounces
      - resourceexports
      - resourceimports
    verbs: [get, list]
  - apiGroups: [crd.antrea.io]
    resources: [clustergroups, clusternetworkpolicies, tiers]
    verbs: [get, list]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [clusternetworkpolicies.crd.antrea.io]
    verbs: [get]
  # Whether mcgc's controller runs.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, list]
  # Whether the leader requires a token of its own of each member.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingwebhookconfigurations]
    verbs: [list]
