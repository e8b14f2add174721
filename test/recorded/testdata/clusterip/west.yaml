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
    time: "2026-12-31T14:43:21Z"
  name: set
  namespace: kube-system
  resourceVersion: "258"
  uid: f3fbd162-4035-4380-8d15-7bb87885ec14
spec:
  clusterID: west
  leaders:
  - clusterID: hub
    secret: leader-token
    server: https://127.0.0.1:34221
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: hub
    conditions:
    - lastTransitionTime: "2026-12-31T14:42:52Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T14:43:02Z"
      message: This leader cluster is the leader for local cluster
      status: "True"
      type: IsLeader
  conditions:
  - lastTransitionTime: "2026-12-31T14:43:21Z"
    status: "True"
    type: Ready
  observedGeneration: 1
  readyClusters: 1
  totalClusters: 1
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
gatewayIP: 192.0.2.20
internalIP: 192.0.2.20
kind: Gateway
metadata:
  creationTimestamp: "2026-12-31T14:43:21Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:21Z"
  name: node
  namespace: kube-system
  resourceVersion: "259"
  uid: b68f2c81-1d3e-40ed-aeb3-2621b86995c1
serviceCIDR: 10.98.0.0/16
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 1
  name: web
  namespace: shop
  resourceVersion: "274"
  uid: e9909417-e973-4884-ba5b-fcd00ed0d959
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
  name: antrea-mc-pay-fhw8z
  namespace: shop
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Endpoints
    name: antrea-mc-pay
    uid: 4ce0c956-59bf-4d19-b907-fdd7db5ae598
  resourceVersion: "276"
  uid: cb90bf4d-e01b-479c-899f-61235c014ea5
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
  name: antrea-mc-web-hnf76
  namespace: shop
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Endpoints
    name: antrea-mc-web
    uid: a5584cd2-cfba-429c-9c4b-2c743f0fde61
  resourceVersion: "281"
  uid: 1967615a-2865-431e-8a05-076679eeea63
ports:
- name: ""
  port: 80
  protocol: TCP
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 192.0.2.4
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 1
  labels:
    kubernetes.io/service-name: web
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: web
  namespace: shop
  resourceVersion: "268"
  uid: 88b73e74-c907-4a81-a330-ab9db5d8d4ec
ports:
- name: ""
  port: 80
  protocol: TCP
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ClusterInfoImport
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
  name: east-clusterinfo
  namespace: kube-system
  resourceVersion: "256"
  uid: aa0e8623-e199-449c-b8fd-2c9b8a452489
spec:
  clusterID: east
  gatewayInfos:
  - gatewayIP: 192.0.2.10
  serviceCIDR: 10.97.0.0/16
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
  resourceVersion: "260"
  uid: 37390f88-b864-486f-815c-8a8d2c642898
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
  resourceVersion: "267"
  uid: c8ae4c47-1497-4f5d-94e0-519443889805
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
  uid: af0a4207-e396-4ea5-9a3f-f453ba13d978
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
    time: "2026-12-31T14:43:28Z"
  name: antrea-mc-lockdown
  resourceVersion: "288"
  uid: b4e8733d-c164-4f40-8d0f-249b4394ae27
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
  resourceVersion: "273"
  uid: 77ece87f-c018-4c26-b3f0-e76cc8156d32
spec:
  ips:
  - 10.98.104.202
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
  resourceVersion: "270"
  uid: 4b37d81c-8deb-4e9b-9c2d-1528552748b8
spec:
  ips:
  - 10.98.17.234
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
  resourceVersion: "241"
  uid: fd2d02e2-dc8a-49dc-aac8-809499da2cfa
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
  resourceVersion: "272"
  uid: d9b366f8-e496-4bcf-8346-944f62e29be7
spec:
  clusterIP: 10.98.104.202
  clusterIPs:
  - 10.98.104.202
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
  resourceVersion: "263"
  uid: 24d61c17-c5ce-48c0-8103-fa1b9633480c
spec:
  clusterIP: 10.98.17.234
  clusterIPs:
  - 10.98.17.234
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
  creationTimestamp: "2026-12-31T14:43:24Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: web
  namespace: shop
  resourceVersion: "265"
  uid: 41764347-ee31-427e-b081-c2dde217bfeb
spec:
  clusterIP: 10.98.225.227
  clusterIPs:
  - 10.98.225.227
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
  resourceVersion: "275"
  uid: 4ce0c956-59bf-4d19-b907-fdd7db5ae598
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
  resourceVersion: "280"
  uid: a5584cd2-cfba-429c-9c4b-2c743f0fde61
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
  resourceVersion: "251"
  uid: 3b691455-329f-4671-880d-3d215c7d1077
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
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
    time: "2026-12-31T14:43:24Z"
  name: web
  namespace: shop
  resourceVersion: "261"
  uid: 6f940a84-c728-4ed0-9713-8bbf25f8eed9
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
  resourceVersion: "246"
  uid: 56571318-9d0b-4fd7-bd6f-110658d623f5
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
  resourceVersion: "243"
  uid: bfcebdb8-5c6b-41f9-a037-fa0b3dfd00eb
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
  resourceVersion: "242"
  uid: 309b14e7-f6d2-4828-9ecb-77158a5981ea
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T14:42:37Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-31T14:42:37Z"
  name: kube-system
  resourceVersion: "5"
  uid: d9af9ed0-94e6-4a2f-892a-12c4d6a5ba32
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T14:42:50Z"
  labels:
    kubernetes.io/metadata.name: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:50Z"
  name: shop
  resourceVersion: "240"
  uid: 667d0a23-7820-48b7-a395-6aba44f91622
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
  resourceVersion: "245"
  uid: 796ca234-6cd4-4dd3-be3c-38f04c281db8
spec:
  taints:
  - effect: NoSchedule
    key: node.kubernetes.io/not-ready
status:
  addresses:
  - address: 192.0.2.20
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
  resourceVersion: "249"
  uid: 4aa91b49-41d0-409c-9ac3-5f705b06aa80
---
apiVersion: crd.antrea.io/v1beta1
kind: ClusterGroup
metadata:
  creationTimestamp: "2026-12-31T14:43:28Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:28Z"
  name: all
  resourceVersion: "286"
  uid: a1f7f2a2-d909-4e86-a768-37e1ed5c0cfb
spec:
  childGroups:
  - web
---
apiVersion: crd.antrea.io/v1beta1
kind: ClusterGroup
metadata:
  creationTimestamp: "2026-12-31T14:43:28Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:28Z"
  name: web
  resourceVersion: "287"
  uid: df083156-8da5-4ea9-87a6-ecff8f4a7d6a
spec:
  serviceReference:
    name: web
    namespace: shop
