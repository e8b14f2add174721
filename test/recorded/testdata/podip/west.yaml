apiVersion: multicluster.crd.antrea.io/v1alpha2
kind: ClusterSet
metadata:
  creationTimestamp: "2026-12-31T14:42:51Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:51Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:44:32Z"
  name: set
  namespace: kube-system
  resourceVersion: "311"
  uid: e9da28dd-95ee-48ee-a7c9-fee9a84d8a3c
spec:
  clusterID: west
  leaders:
  - clusterID: hub
    secret: leader-token
    server: https://127.0.0.1:44631
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: hub
    conditions:
    - lastTransitionTime: "2026-12-31T14:44:03Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-31T14:44:03Z"
      message: This leader cluster is the leader for local cluster
      status: "True"
      type: IsLeader
  conditions:
  - lastTransitionTime: "2026-12-31T14:44:32Z"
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
  resourceVersion: "258"
  uid: 49efa7e7-9a31-456b-9eae-bc1bfdb7ee71
serviceCIDR: 10.98.0.0/16
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 1
  name: web
  namespace: shop
  resourceVersion: "273"
  uid: 3268e8a7-2abd-4bd1-a414-4bb4d429b75d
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
  name: antrea-mc-pay-hp7jp
  namespace: shop
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Endpoints
    name: antrea-mc-pay
    uid: c15c4676-388d-4120-a949-d5e9bd1341f7
  resourceVersion: "293"
  uid: 46f1be60-4966-43bb-b3d5-aeac259dcdc0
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
  name: antrea-mc-web-q4p8h
  namespace: shop
  ownerReferences:
  - apiVersion: v1
    blockOwnerDeletion: true
    controller: true
    kind: Endpoints
    name: antrea-mc-web
    uid: 7afcdf00-cb1a-48ae-8def-8f6676eb4642
  resourceVersion: "301"
  uid: d455454e-d0eb-4b6a-9fe6-2bc4cdab2a06
ports:
- name: ""
  port: 80
  protocol: TCP
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 172.17.0.1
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
    time: "2026-12-31T14:44:02Z"
  name: web
  namespace: shop
  resourceVersion: "298"
  uid: db7773d6-cfe4-4d14-857e-a9d032aa8875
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
    time: "2026-12-31T14:43:59Z"
  name: east-clusterinfo
  namespace: kube-system
  resourceVersion: "297"
  uid: c2e72ae3-caef-4a8e-bf7c-995595366cb1
spec:
  clusterID: east
  gatewayInfos:
  - gatewayIP: 192.0.2.10
  podCIDRs:
  - 172.16.0.0/16
  serviceCIDR: 10.97.0.0/16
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
  resourceVersion: "260"
  uid: ea0c5b94-a0bf-4fdb-97cc-c9d20f41c8f4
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
  resourceVersion: "264"
  uid: c439decb-6325-423c-a6ef-87f73d4b48e9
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
  resourceVersion: "256"
  uid: feb29c4c-cce5-43ff-9e0c-57b645ce7d65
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
  resourceVersion: "286"
  uid: f55b2f29-f448-43e8-bb54-faede2768a0c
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
  resourceVersion: "272"
  uid: bd10c065-af65-4532-b678-771bb9b91a25
spec:
  ips:
  - 10.98.106.172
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
  resourceVersion: "267"
  uid: 6668a997-7b67-4976-a2e3-7526b9236197
spec:
  ips:
  - 10.98.27.102
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: crd.antrea.io/v1beta1
kind: Tier
metadata:
  creationTimestamp: "2026-12-31T14:42:51Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:51Z"
  name: securityops
  resourceVersion: "240"
  uid: f9c426a3-403d-4f9b-a335-59eeb697ad59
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
  resourceVersion: "271"
  uid: 3eecb0ac-36e5-40fc-86a3-17e108288bd2
spec:
  clusterIP: 10.98.106.172
  clusterIPs:
  - 10.98.106.172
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
  resourceVersion: "265"
  uid: 6af47276-eabd-4709-bb28-3b6a80f3bf22
spec:
  clusterIP: 10.98.27.102
  clusterIPs:
  - 10.98.27.102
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
  resourceVersion: "266"
  uid: bd6d8037-d8b0-4ad0-8a46-107c6783c3ea
spec:
  clusterIP: 10.98.110.4
  clusterIPs:
  - 10.98.110.4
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
  resourceVersion: "292"
  uid: c15c4676-388d-4120-a949-d5e9bd1341f7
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
  resourceVersion: "300"
  uid: 7afcdf00-cb1a-48ae-8def-8f6676eb4642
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
  creationTimestamp: "2026-12-31T14:44:02Z"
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
    time: "2026-12-31T14:44:02Z"
  name: antrea-mc-controller-2
  namespace: kube-system
  resourceVersion: "305"
  uid: 5d0cf18b-8fdf-438c-909e-f1929979f123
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
  resourceVersion: "262"
  uid: a2859abf-0b7c-4b64-a5e4-be9fb8384eaf
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-31T14:42:51Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:51Z"
  name: leader-token
  namespace: kube-system
  resourceVersion: "245"
  uid: 9dc4ff6a-5179-4006-bb01-1a10cea74507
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
  creationTimestamp: "2026-12-31T14:42:51Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:51Z"
  name: antrea-config
  namespace: kube-system
  resourceVersion: "242"
  uid: bae2f21b-c990-4280-9907-f62f4d462abf
---
apiVersion: v1
data:
  controller_manager_config.yaml: |-
    enableStretchedNetworkPolicy: true
    endpointIPType: PodIP
    podCIDRs: [172.17.0.0/16]
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T14:42:51Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:51Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:44:02Z"
  name: antrea-mc-controller-config
  namespace: kube-system
  resourceVersion: "299"
  uid: e23419c0-1067-47f3-bf5b-e1e131e9c12a
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T14:42:42Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-31T14:42:42Z"
  name: kube-system
  resourceVersion: "5"
  uid: 03164d07-31c8-4c95-b90e-b07f18acd708
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T14:42:51Z"
  labels:
    kubernetes.io/metadata.name: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:51Z"
  name: shop
  resourceVersion: "239"
  uid: 162f497a-461b-49c1-84f8-77a2d19ec6a0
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
  creationTimestamp: "2026-12-31T14:42:51Z"
  name: node
  resourceVersion: "244"
  uid: f0c85244-2053-4372-ad7b-ad12b5654aa0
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
  creationTimestamp: "2026-12-31T14:42:51Z"
  name: antrea-mc-controller
  namespace: kube-system
  resourceVersion: "248"
  uid: d58383fa-7388-46bc-9b2a-3d77da7df18c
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
  resourceVersion: "284"
  uid: faa81ab4-17aa-44ce-9228-9ca27c17a9cd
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
  resourceVersion: "285"
  uid: c078fab3-474f-44f1-889d-23199f727e7c
spec:
  serviceReference:
    name: web
    namespace: shop
