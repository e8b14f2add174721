apiVersion: multicluster.crd.antrea.io/v1alpha2
kind: ClusterSet
metadata:
  creationTimestamp: "2026-12-31T14:42:50Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:50Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:20Z"
  name: set
  namespace: kube-system
  resourceVersion: "255"
  uid: 2ddc78a1-0770-4b16-96a8-133bbc70f606
spec:
  clusterID: east
  leaders:
  - clusterID: hub
    secret: leader-token
    server: https://127.0.0.1:41811
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: hub
    conditions:
    - lastTransitionTime: "2026-12-31T14:42:51Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T14:43:01Z"
      message: This leader cluster is the leader for local cluster
      status: "True"
      type: IsLeader
  conditions:
  - lastTransitionTime: "2026-12-31T14:43:20Z"
    status: "True"
    type: Ready
  observedGeneration: 1
  readyClusters: 1
  totalClusters: 1
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
gatewayIP: 192.0.2.10
internalIP: 192.0.2.10
kind: Gateway
metadata:
  creationTimestamp: "2026-12-31T14:43:20Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:20Z"
  name: node
  namespace: kube-system
  resourceVersion: "256"
  uid: 37567b96-cae8-445b-9d49-29ec7a43b77a
serviceCIDR: 10.97.0.0/16
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 1
  name: pay
  namespace: shop
  resourceVersion: "275"
  uid: a9cf5ec5-4cfe-40c8-a6bb-60d5e5bd09b1
status:
  conditions:
  - lastTransitionTime: "2026-12-31T14:43:24Z"
    message: The Service is exported successfully
    reason: Succeed
    status: "True"
    type: Valid
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:23Z"
  generation: 1
  name: web
  namespace: shop
  resourceVersion: "270"
  uid: b56dacbc-34f9-413c-a2b9-aa8d849bbcf9
status:
  conditions:
  - lastTransitionTime: "2026-12-31T14:43:24Z"
    message: The Service is exported successfully
    reason: Succeed
    status: "True"
    type: Valid
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 10.97.115.197
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-31T14:43:24Z"
  generateName: antrea-mc-pay-
  generation: 1
  labels:
    endpointslice.kubernetes.io/managed-by: endpointslicemirroring-controller.k8s.io
    kubernetes.io/service-name: antrea-mc-pay
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: antrea-mc-pay-xpvhp
  namespace: shop
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Endpoints
    name: antrea-mc-pay
    uid: 04fe045a-1f5f-4f0c-920e-b5ad8f601869
  resourceVersion: "284"
  uid: 577e6821-6526-4171-9491-df6744a45193
ports:
- name: ""
  port: 80
  protocol: TCP
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 10.97.43.3
  conditions:
    ready: true
- addresses:
  - 10.98.225.227
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 2
  labels:
    endpointslice.kubernetes.io/managed-by: endpointslicemirroring-controller.k8s.io
    kubernetes.io/service-name: antrea-mc-web
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: antrea-mc-web-742rp
  namespace: shop
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Endpoints
    name: antrea-mc-web
    uid: 31fd8fd8-f337-4f88-a0e9-1e8ba0f05315
  resourceVersion: "288"
  uid: c70330a1-37ad-4363-95a3-0aed3925d6d6
ports:
- name: ""
  port: 80
  protocol: TCP
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 192.0.2.3
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 1
  labels:
    kubernetes.io/service-name: pay
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: pay
  namespace: shop
  resourceVersion: "268"
  uid: 3cd3d039-46a7-480d-8b7d-1967fe53371d
ports:
- name: ""
  port: 80
  protocol: TCP
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 192.0.2.3
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  creationTimestamp: "2026-12-31T14:43:23Z"
  generation: 1
  labels:
    kubernetes.io/service-name: web
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:23Z"
  name: web
  namespace: shop
  resourceVersion: "262"
  uid: 8e071d72-cbe2-42d3-a2b6-4fb9cee03973
ports:
- name: ""
  port: 80
  protocol: TCP
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ClusterInfoImport
metadata:
  creationTimestamp: "2026-12-31T14:43:21Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:21Z"
  name: west-clusterinfo
  namespace: kube-system
  resourceVersion: "258"
  uid: 5c2c747d-c0a3-460b-8b3f-235eb5ce9dea
spec:
  clusterID: west
  gatewayInfos:
  - gatewayIP: 192.0.2.20
  serviceCIDR: 10.98.0.0/16
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
metadata:
  creationTimestamp: "2026-12-31T14:43:23Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:23Z"
  name: 1834cf0966b64b41
  resourceVersion: "267"
  uid: 2a877156-2b73-4f75-a215-4510cc18246e
spec:
  id: 2
  label: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: 5617ebe53fc57744
  resourceVersion: "274"
  uid: 88909671-d680-4342-91b6-5b0210e4fda3
spec:
  id: 3
  label: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
metadata:
  creationTimestamp: "2026-12-31T14:43:20Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:20Z"
  name: 8f8481815a0d4e35
  resourceVersion: "257"
  uid: 65ba62aa-1fdb-4816-b077-bda9b27c8594
spec:
  id: 1
  label: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: crd.antrea.io/v1beta1
kind: ClusterNetworkPolicy
metadata:
  annotations:
    multicluster.antrea.io/imported-acnp: "true"
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:24Z"
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:26Z"
  name: antrea-mc-lockdown
  resourceVersion: "293"
  uid: 79266fa0-c16c-4a3a-89d9-26695b9ee271
spec:
  appliedTo:
  - group: all
  ingress:
  - action: Drop
    enableLogging: false
    from:
    - podSelector:
        matchLabels:
          app: pay
      scope: ClusterSet
    ports:
    - port: 80
  priority: 1
  tier: securityops
status:
  currentNodesRealized: 1
  desiredNodesRealized: 1
  observedGeneration: 1
  phase: Realized
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.x-k8s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: pay
  namespace: shop
  resourceVersion: "279"
  uid: ea7b395d-e65c-415f-afca-5c20bc8bbfbe
spec:
  ips:
  - 10.97.222.161
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 2
  managedFields:
  - apiVersion: multicluster.x-k8s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: web
  namespace: shop
  resourceVersion: "276"
  uid: 262df6eb-c442-47c2-8239-48d4fbc60355
spec:
  ips:
  - 10.97.45.32
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: crd.antrea.io/v1beta1
kind: Tier
metadata:
  creationTimestamp: "2026-12-31T14:42:50Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:50Z"
  name: securityops
  resourceVersion: "240"
  uid: a7b81bf8-4429-4ad9-ad17-3fb3681c28dd
spec:
  priority: 100
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-31T14:43:24Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "278"
  uid: e9f35b7e-b6de-42b1-a287-3df52d1a2dfc
spec:
  clusterIP: 10.97.222.161
  clusterIPs:
  - 10.97.222.161
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-31T14:43:24Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "272"
  uid: 8fac4ff7-73f7-4cd3-bf15-2ea68067d75e
spec:
  clusterIP: 10.97.45.32
  clusterIPs:
  - 10.97.45.32
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2026-12-31T14:43:23Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:23Z"
  name: pay
  namespace: shop
  resourceVersion: "266"
  uid: fc159b28-f9e7-43bd-abcd-03d3e44d1343
spec:
  clusterIP: 10.97.115.197
  clusterIPs:
  - 10.97.115.197
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2026-12-31T14:43:23Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:23Z"
  name: web
  namespace: shop
  resourceVersion: "261"
  uid: 6e585746-1ac7-4f24-bbc7-943a630a5b50
spec:
  clusterIP: 10.97.43.3
  clusterIPs:
  - 10.97.43.3
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-31T14:43:24Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "283"
  uid: 04fe045a-1f5f-4f0c-920e-b5ad8f601869
subsets:
- addresses:
  - ip: 10.97.115.197
  ports:
  - port: 80
    protocol: TCP
---
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-31T14:43:24Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "287"
  uid: 31fd8fd8-f337-4f88-a0e9-1e8ba0f05315
subsets:
- addresses:
  - ip: 10.98.225.227
  ports:
  - port: 80
    protocol: TCP
- addresses:
  - ip: 10.97.43.3
  ports:
  - port: 80
    protocol: TCP
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T14:42:50Z"
  generation: 1
  labels:
    app: antrea
    component: antrea-mc-controller
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:50Z"
  name: antrea-mc-controller-1
  namespace: kube-system
  resourceVersion: "250"
  uid: 946ae0c1-3d87-460e-a4fa-012e983a77b2
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T14:43:23Z"
  generation: 1
  labels:
    app: pay
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:23Z"
  name: pay
  namespace: shop
  resourceVersion: "264"
  uid: 40ef4682-a7ea-4a88-96a1-0f219290d974
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T14:43:23Z"
  generation: 1
  labels:
    app: web
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:23Z"
  name: web
  namespace: shop
  resourceVersion: "259"
  uid: 10b36826-6c3c-4ab2-9b3c-f30077e500dc
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T14:42:50Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:50Z"
  name: leader-token
  namespace: kube-system
  resourceVersion: "245"
  uid: 177e6e75-50da-4489-b882-0fcb111ce234
type: Opaque
---
apiVersion: v1
data:
  antrea-agent.conf: "featureGates: {Multicluster: true}\nmulticluster:\n  enableStretchedNetworkPolicy:
    true\n  enableGateway: true\n  \ntunnelType: geneve\ntunnelPort: 6081\ntrafficEncapMode:
    encap\ntrafficEncryptionMode: none\nnoSNAT: false\nantreaProxy: {enable: true}"
  antrea-controller.conf: |
    featureGates: {Multicluster: true}
    multicluster:
      enableStretchedNetworkPolicy: true
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T14:42:50Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:50Z"
  name: antrea-config
  namespace: kube-system
  resourceVersion: "242"
  uid: 6174c301-61d5-4094-a468-dca0244eab65
---
apiVersion: v1
data:
  controller_manager_config.yaml: |-
    enableStretchedNetworkPolicy: true
    endpointIPType: ClusterIP
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T14:42:50Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:50Z"
  name: antrea-mc-controller-config
  namespace: kube-system
  resourceVersion: "241"
  uid: b2f0894a-84bb-4336-b579-44e73ac5772b
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T14:42:45Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-31T14:42:45Z"
  name: kube-system
  resourceVersion: "3"
  uid: 260a699d-45e8-4e20-8182-46551a2994fd
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T14:42:48Z"
  labels:
    kubernetes.io/metadata.name: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:48Z"
  name: shop
  resourceVersion: "239"
  uid: 149b4ab9-c278-49c6-910d-d61e9b3a1085
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    multicluster.antrea.io/gateway: "true"
  creationTimestamp: "2026-12-31T14:42:50Z"
  name: node
  resourceVersion: "244"
  uid: 4ddff95a-01a5-4f5d-a535-9da054cda8a1
spec:
  taints:
  - effect: NoSchedule
    key: node.kubernetes.io/not-ready
status:
  addresses:
  - address: 192.0.2.10
    type: InternalIP
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: ""
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-12-31T14:42:50Z"
  name: antrea-mc-controller
  namespace: kube-system
  resourceVersion: "248"
  uid: c5908368-2fe2-4f57-bf5c-7fd909ae9f00
---
apiVersion: crd.antrea.io/v1beta1
kind: ClusterGroup
metadata:
  creationTimestamp: "2026-12-31T14:43:26Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:26Z"
  name: all
  resourceVersion: "291"
  uid: 0c502333-d5ba-4dbf-9ffd-8cbceac10582
spec:
  childGroups:
  - web
---
apiVersion: crd.antrea.io/v1beta1
kind: ClusterGroup
metadata:
  creationTimestamp: "2026-12-31T14:43:26Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:26Z"
  name: web
  resourceVersion: "292"
  uid: c28bc05d-389a-40fb-a1f9-827bbb13e06d
spec:
  serviceReference:
    name: web
    namespace: shop
