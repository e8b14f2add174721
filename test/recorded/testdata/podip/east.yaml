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
    time: "2026-12-31T14:43:59Z"
  name: set
  namespace: kube-system
  resourceVersion: "312"
  uid: f36938d2-0ac7-436d-b85a-ba1e8727c0ed
spec:
  clusterID: east
  leaders:
  - clusterID: hub
    secret: leader-token
    server: https://127.0.0.1:35037
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: hub
    conditions:
    - lastTransitionTime: "2026-12-31T14:43:29Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T14:43:29Z"
      message: This leader cluster is the leader for local cluster
      status: "True"
      type: IsLeader
  conditions:
  - lastTransitionTime: "2026-12-31T14:43:59Z"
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
  resourceVersion: "256"
  uid: 15e4e407-de83-4f5a-9cae-ea19de505cd5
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
  uid: 50ce397c-214c-4e0f-a37b-e22aa8963cb6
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
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 1
  name: web
  namespace: shop
  resourceVersion: "270"
  uid: 3cd4f525-28d7-47b6-97f8-5ffe53247979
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
  - 172.16.0.2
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
    kubernetes.io/service-name: antrea-mc-pay
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T14:43:29Z"
  name: antrea-mc-pay-sxcjg
  namespace: shop
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Endpoints
    name: antrea-mc-pay
    uid: 1f485cbb-4d0c-4c3f-8e25-b46bdc9a924a
  resourceVersion: "302"
  uid: 7eebb957-d037-4d7f-9f43-5186734c376f
ports:
- name: ""
  port: 80
  protocol: TCP
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 172.16.0.1
  conditions:
    ready: true
- addresses:
  - 172.17.0.1
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 4
  labels:
    endpointslice.kubernetes.io/managed-by: endpointslicemirroring-controller.k8s.io
    kubernetes.io/service-name: antrea-mc-web
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-controller-manager
    operation: Update
    time: "2026-12-31T14:44:02Z"
  name: antrea-mc-web-wlgnv
  namespace: shop
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Endpoints
    name: antrea-mc-web
    uid: 8ef2bc45-d5c7-405e-8497-794256f442a3
  resourceVersion: "314"
  uid: 48d8f3a2-29d7-4677-9079-21a8d496881f
ports:
- name: ""
  port: 80
  protocol: TCP
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 172.16.0.2
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 2
  labels:
    kubernetes.io/service-name: pay
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:24Z"
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kubectl-patch
    operation: Update
    time: "2026-12-31T14:43:29Z"
  name: pay
  namespace: shop
  resourceVersion: "299"
  uid: 9521e4b4-ea23-4b66-b74c-919620d3525d
ports:
- name: ""
  port: 80
  protocol: TCP
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 172.16.0.1
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 2
  labels:
    kubernetes.io/service-name: web
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:24Z"
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kubectl-patch
    operation: Update
    time: "2026-12-31T14:43:28Z"
  name: web
  namespace: shop
  resourceVersion: "293"
  uid: 5db2f1b9-9aad-4436-937b-a44f89194a64
ports:
- name: ""
  port: 80
  protocol: TCP
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ClusterInfoImport
metadata:
  creationTimestamp: "2026-12-31T14:43:21Z"
  generation: 2
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:44:32Z"
  name: west-clusterinfo
  namespace: kube-system
  resourceVersion: "318"
  uid: 7f80611e-b747-4344-b67f-8a9334ffc6f2
spec:
  clusterID: west
  gatewayInfos:
  - gatewayIP: 192.0.2.20
  podCIDRs:
  - 172.17.0.0/16
  serviceCIDR: 10.98.0.0/16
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
  name: 1834cf0966b64b41
  resourceVersion: "268"
  uid: 8a685abe-d8d3-4acb-a882-6d61e13120d3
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
  resourceVersion: "273"
  uid: e719c3bc-fb91-4bda-85ba-2b0938ffbcbb
spec:
  id: 3
  label: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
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
  name: 8f8481815a0d4e35
  resourceVersion: "257"
  uid: 2e5b8528-7ecb-40dd-b7d4-0780f3587ca2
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
  resourceVersion: "291"
  uid: 5614723d-424d-4846-9b48-5c1e8768946f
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
  resourceVersion: "278"
  uid: d4bf994d-5495-4df7-88ed-59f5e36ab916
spec:
  ips:
  - 10.97.91.4
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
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
  name: web
  namespace: shop
  resourceVersion: "274"
  uid: c59dc66e-add3-462f-b86c-df1efdba18b2
spec:
  ips:
  - 10.97.36.52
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
  uid: e44ef868-0a49-4734-bd01-e265489f10a4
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
  resourceVersion: "277"
  uid: cd6c3575-dcbb-4ada-a6cf-b32c7d616b3e
spec:
  clusterIP: 10.97.91.4
  clusterIPs:
  - 10.97.91.4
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
  uid: aab5185f-fec5-4b79-a581-db5a7230f815
spec:
  clusterIP: 10.97.36.52
  clusterIPs:
  - 10.97.36.52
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
  name: pay
  namespace: shop
  resourceVersion: "266"
  uid: 130dc321-44fa-4212-b569-68f8ae0f7810
spec:
  clusterIP: 10.97.32.119
  clusterIPs:
  - 10.97.32.119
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
  resourceVersion: "261"
  uid: c1652837-bef9-43bd-a4ee-29ddce0c006f
spec:
  clusterIP: 10.97.232.116
  clusterIPs:
  - 10.97.232.116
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
    time: "2026-12-31T14:43:29Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "301"
  uid: 1f485cbb-4d0c-4c3f-8e25-b46bdc9a924a
subsets:
- addresses:
  - ip: 172.16.0.2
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
    time: "2026-12-31T14:44:02Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "313"
  uid: 8ef2bc45-d5c7-405e-8497-794256f442a3
subsets:
- addresses:
  - ip: 172.16.0.1
  ports:
  - port: 80
    protocol: TCP
- addresses:
  - ip: 172.17.0.1
  ports:
  - port: 80
    protocol: TCP
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T14:43:29Z"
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
    time: "2026-12-31T14:43:29Z"
  name: antrea-mc-controller-2
  namespace: kube-system
  resourceVersion: "306"
  uid: 60fccbc6-1128-4d78-b3a1-7315a8d86dd6
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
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
    time: "2026-12-31T14:43:24Z"
  name: pay
  namespace: shop
  resourceVersion: "264"
  uid: 2c6a7b15-bc80-4303-b632-64cb14d88abb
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
  resourceVersion: "259"
  uid: fc5a2202-7992-49b0-8c45-f033dcfa8a5f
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
  uid: 787861c4-6ae9-41cb-aebc-d89dbd35b20b
type: Opaque
---
apiVersion: v1
data:
  antrea-agent.conf: |-
    featureGates: {Multicluster: true}
    multicluster:
      enableStretchedNetworkPolicy: true
      enableGateway: true
      enablePodToPodConnectivity: true
    tunnelType: geneve
    tunnelPort: 6081
    trafficEncapMode: encap
    trafficEncryptionMode: none
    noSNAT: false
    antreaProxy: {enable: true}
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
  uid: 4816c1c0-5f84-4c6f-8c00-aeb75d96f4cb
---
apiVersion: v1
data:
  controller_manager_config.yaml: |-
    enableStretchedNetworkPolicy: true
    endpointIPType: PodIP
    podCIDRs: [172.16.0.0/16]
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
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:29Z"
  name: antrea-mc-controller-config
  namespace: kube-system
  resourceVersion: "300"
  uid: 5d4a250e-49f9-4c2b-967f-4dd225e031a6
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T14:42:46Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-31T14:42:46Z"
  name: kube-system
  resourceVersion: "3"
  uid: bb5ffc86-72a2-4255-a1fb-ae6e9e5fb0c2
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
  uid: e4d90d2b-d337-426d-8a35-102326c6a1cf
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
  uid: c4b740d3-3403-4dbf-ab2b-af7edfc647c6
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
  uid: 26c79245-2a64-4096-ad82-9bca861a78e3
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
  resourceVersion: "289"
  uid: 39ad3449-bcf5-4847-9134-f273541e6485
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
  resourceVersion: "290"
  uid: 9b960d49-2576-4b20-a755-433903424021
spec:
  serviceReference:
    name: web
    namespace: shop
