apiVersion: multicluster.crd.antrea.io/v1alpha1
clusterID: east
clusterSetID: set
kind: MemberClusterAnnounce
leaderClusterID: hub
metadata:
  annotations:
    touch-ts: "2026-12-29T07:07:57Z"
  creationTimestamp: "2026-12-29T07:05:25Z"
  finalizers:
  - memberclusterannounce.finalizer.antrea.io/east
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:clusterID: {}
      f:clusterSetID: {}
      f:leaderClusterID: {}
      f:metadata:
        f:annotations:
          .: {}
          f:touch-ts: {}
        f:finalizers:
          .: {}
          v:"memberclusterannounce.finalizer.antrea.io/east": {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:07:57Z"
  name: member-announce-from-east
  namespace: antrea-multicluster
  resourceVersion: "359"
  uid: 55ca81d0-dcf7-4c51-8996-e5381c6c1220
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
clusterID: west
clusterSetID: set
kind: MemberClusterAnnounce
leaderClusterID: hub
metadata:
  annotations:
    touch-ts: "2026-12-29T07:07:53Z"
  creationTimestamp: "2026-12-29T07:05:27Z"
  finalizers:
  - memberclusterannounce.finalizer.antrea.io/west
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:clusterID: {}
      f:clusterSetID: {}
      f:leaderClusterID: {}
      f:metadata:
        f:annotations:
          .: {}
          f:touch-ts: {}
        f:finalizers:
          .: {}
          v:"memberclusterannounce.finalizer.antrea.io/west": {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:07:53Z"
  name: member-announce-from-west
  namespace: antrea-multicluster
  resourceVersion: "358"
  uid: c7802a77-fc1f-47ca-b69b-e47a03465163
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:58Z"
  generation: 1
  labels:
    sourceClusterID: east
    sourceKind: LabelIdentity
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:58Z"
  name: east-1834cf0966b64b41
  namespace: antrea-multicluster
  resourceVersion: "284"
  uid: 262aedee-4dab-4ac6-a52c-b990dd6bc8c6
spec:
  clusterID: east
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  labels:
    sourceClusterID: east
    sourceKind: LabelIdentity
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: east-5617ebe53fc57744
  namespace: antrea-multicluster
  resourceVersion: "287"
  uid: c9929fea-8084-4126-bd42-76aa1c178b7b
spec:
  clusterID: east
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:54Z"
  generation: 1
  labels:
    sourceClusterID: east
    sourceKind: LabelIdentity
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:54Z"
  name: east-8f8481815a0d4e35
  namespace: antrea-multicluster
  resourceVersion: "274"
  uid: 08125c8f-2175-4c44-887e-be49afed7226
spec:
  clusterID: east
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:54Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 2
  labels:
    sourceClusterID: east
    sourceKind: ClusterInfo
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:36Z"
  name: east-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "328"
  uid: f1a11fe6-dec0-4adc-85e3-0ffbd4f46b7f
spec:
  clusterID: east
  clusterInfo:
    clusterID: east
    gatewayInfos:
    - gatewayIP: 192.0.2.10
    podCIDRs:
    - 172.16.0.0/16
    serviceCIDR: 10.97.0.0/16
  kind: ClusterInfo
  name: east
  namespace: kube-system
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 2
  labels:
    sourceClusterID: east
    sourceKind: Endpoints
    sourceName: pay
    sourceNamespace: shop
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:04Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:04Z"
  name: east-shop-pay-endpoints
  namespace: antrea-multicluster
  resourceVersion: "317"
  uid: 03266cef-4f80-41eb-8731-d243604ca225
spec:
  clusterID: east
  endpoints:
    subsets:
    - addresses:
      - ip: 172.16.0.2
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: pay
  namespace: shop
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:04Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 1
  labels:
    sourceClusterID: east
    sourceKind: Service
    sourceName: pay
    sourceNamespace: shop
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:00Z"
  name: east-shop-pay-service
  namespace: antrea-multicluster
  resourceVersion: "298"
  uid: de84bf38-218d-467f-8385-a2adb64e5124
spec:
  clusterID: east
  kind: Service
  name: pay
  namespace: shop
  service:
    serviceSpec:
      ports:
      - port: 80
        protocol: TCP
        targetPort: 80
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:00Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 2
  labels:
    sourceClusterID: east
    sourceKind: Endpoints
    sourceName: web
    sourceNamespace: shop
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:03Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:03Z"
  name: east-shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "313"
  uid: e65cd1bb-f7d7-40ec-bfce-d63d42e16099
spec:
  clusterID: east
  endpoints:
    subsets:
    - addresses:
      - ip: 172.16.0.1
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: web
  namespace: shop
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:03Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 1
  labels:
    sourceClusterID: east
    sourceKind: Service
    sourceName: web
    sourceNamespace: shop
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:05:59Z"
  name: east-shop-web-service
  namespace: antrea-multicluster
  resourceVersion: "290"
  uid: 16119d35-3f42-4732-8cbe-22bd5c45d4b7
spec:
  clusterID: east
  kind: Service
  name: web
  namespace: shop
  service:
    serviceSpec:
      ports:
      - port: 80
        protocol: TCP
        targetPort: 80
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:05:59Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 1
  labels:
    sourceKind: AntreaClusterNetworkPolicy
    sourceName: lockdown
    sourceNamespace: ""
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:59Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:00Z"
  name: lockdown
  namespace: antrea-multicluster
  resourceVersion: "302"
  uid: c882f417-12bb-411b-8e07-edcf952d1769
spec:
  clusterNetworkPolicy:
    appliedTo:
    - namespaceSelector: {}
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
  kind: AntreaClusterNetworkPolicy
  name: lockdown
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:00Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  labels:
    sourceClusterID: west
    sourceKind: LabelIdentity
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: west-1834cf0966b64b41
  namespace: antrea-multicluster
  resourceVersion: "292"
  uid: b331c420-25c8-491e-b321-b378d788978a
spec:
  clusterID: west
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:56Z"
  generation: 1
  labels:
    sourceClusterID: west
    sourceKind: LabelIdentity
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:56Z"
  name: west-8f8481815a0d4e35
  namespace: antrea-multicluster
  resourceVersion: "280"
  uid: fc4f338b-b01e-493b-b200-361ca093d2ba
spec:
  clusterID: west
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:56Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 2
  labels:
    sourceClusterID: west
    sourceKind: ClusterInfo
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:07:13Z"
  name: west-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "344"
  uid: cbfdc535-b020-44d5-919f-01f9caf5f538
spec:
  clusterID: west
  clusterInfo:
    clusterID: west
    gatewayInfos:
    - gatewayIP: 192.0.2.20
    podCIDRs:
    - 172.17.0.0/16
    serviceCIDR: 10.98.0.0/16
  kind: ClusterInfo
  name: west
  namespace: kube-system
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 2
  labels:
    sourceClusterID: west
    sourceKind: Endpoints
    sourceName: web
    sourceNamespace: shop
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:01Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:40Z"
  name: west-shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "332"
  uid: bddca950-8186-4bf4-8398-d8eadd513333
spec:
  clusterID: west
  endpoints:
    subsets:
    - addresses:
      - ip: 172.17.0.1
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: web
  namespace: shop
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:01Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 1
  labels:
    sourceClusterID: west
    sourceKind: Service
    sourceName: web
    sourceNamespace: shop
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:00Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:00Z"
  name: west-shop-web-service
  namespace: antrea-multicluster
  resourceVersion: "303"
  uid: c832f49a-637f-4201-8002-6ee577f1f45e
spec:
  clusterID: west
  kind: Service
  name: web
  namespace: shop
  service:
    serviceSpec:
      ports:
      - port: 80
        protocol: TCP
        targetPort: 80
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:00Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:58Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:58Z"
  name: 1834cf0966b64b41
  namespace: antrea-multicluster
  resourceVersion: "285"
  uid: e7b51c80-8936-4103-be81-ed566d83b502
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 2
    label: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: 5617ebe53fc57744
  namespace: antrea-multicluster
  resourceVersion: "288"
  uid: 7c3ebd77-40c6-4b58-bac2-97a00926f0dc
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 3
    label: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:54Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:54Z"
  name: 8f8481815a0d4e35
  namespace: antrea-multicluster
  resourceVersion: "277"
  uid: 652555af-95fe-48f1-8e48-f0d0247bd7a6
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 1
    label: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:54Z"
  generation: 2
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:36Z"
  name: east-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "329"
  uid: 7feb4652-9578-4a9a-8d3f-9d7061cc39a7
spec:
  clusterinfo:
    clusterID: east
    gatewayInfos:
    - gatewayIP: 192.0.2.10
    podCIDRs:
    - 172.16.0.0/16
    serviceCIDR: 10.97.0.0/16
  kind: ClusterInfo
  name: east-clusterinfo
  namespace: antrea-multicluster
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: lockdown-antreaclusternetworkpolicy
  namespace: antrea-multicluster
  resourceVersion: "299"
  uid: 40561d79-c3cb-4725-aa3a-ff9ecf50d3ea
spec:
  clusternetworkpolicy:
    appliedTo:
    - namespaceSelector: {}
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
  kind: AntreaClusterNetworkPolicy
  name: lockdown
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 2
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:04Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:04Z"
  name: shop-pay-endpoints
  namespace: antrea-multicluster
  resourceVersion: "316"
  uid: 68792401-9bfa-4844-ae3c-efba2f0b4f37
spec:
  endpoints:
    subsets:
    - addresses:
      - ip: 172.16.0.2
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: pay
  namespace: shop
status:
  clusterStatuses:
  - clusterID: east
    conditions:
    - lastTransitionTime: "2026-12-29T07:06:04Z"
      message: update is successful
      status: "True"
      type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: shop-pay-service
  namespace: antrea-multicluster
  resourceVersion: "295"
  uid: bcf1abe2-e27f-48b6-9eb8-92fb8b553d25
spec:
  kind: ServiceImport
  name: pay
  namespace: shop
  serviceImport:
    metadata: {}
    spec:
      ports:
      - port: 80
        protocol: TCP
      type: ClusterSetIP
    status: {}
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 5
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:03Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:40Z"
  name: shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "334"
  uid: 35079200-383e-4dc2-a78c-bbf2ecafae77
spec:
  endpoints:
    subsets:
    - addresses:
      - ip: 172.17.0.1
      ports:
      - port: 80
        protocol: TCP
    - addresses:
      - ip: 172.16.0.1
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: web
  namespace: shop
status:
  clusterStatuses:
  - clusterID: west
    conditions:
    - lastTransitionTime: "2026-12-29T07:06:01Z"
      message: update is successful
      status: "True"
      type: Succeeded
  - clusterID: east
    conditions:
    - lastTransitionTime: "2026-12-29T07:06:03Z"
      message: update is successful
      status: "True"
      type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: shop-web-service
  namespace: antrea-multicluster
  resourceVersion: "289"
  uid: 6ff23598-810a-4ff9-a50b-27ffc2662fec
spec:
  kind: ServiceImport
  name: web
  namespace: shop
  serviceImport:
    metadata: {}
    spec:
      ports:
      - port: 80
        protocol: TCP
      type: ClusterSetIP
    status: {}
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:56Z"
  generation: 2
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:07:13Z"
  name: west-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "345"
  uid: 9de641c5-b819-4cac-927e-4be060d0ff1b
spec:
  clusterinfo:
    clusterID: west
    gatewayInfos:
    - gatewayIP: 192.0.2.20
    podCIDRs:
    - 172.17.0.0/16
    serviceCIDR: 10.98.0.0/16
  kind: ClusterInfo
  name: west-clusterinfo
  namespace: antrea-multicluster
---
apiVersion: multicluster.crd.antrea.io/v1alpha2
kind: ClusterSet
metadata:
  creationTimestamp: "2026-12-29T07:05:16Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:16Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:05:49Z"
  name: set
  namespace: antrea-multicluster
  resourceVersion: "273"
  uid: 3275219b-f450-4b27-b163-c2332abda78e
spec:
  clusterID: hub
  leaders:
  - clusterID: hub
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: east
    conditions:
    - lastTransitionTime: "2026-12-29T07:05:25Z"
      message: Member Connected
      reason: Connected
      status: "True"
      type: Ready
  - clusterID: west
    conditions:
    - lastTransitionTime: "2026-12-29T07:05:27Z"
      message: Member Connected
      reason: Connected
      status: "True"
      type: Ready
  conditions:
  - lastTransitionTime: "2026-12-29T07:05:49Z"
    status: "True"
    type: Ready
  observedGeneration: 1
  readyClusters: 2
  totalClusters: 2
---
apiVersion: v1
data:
  ca.crt: |
    -----BEGIN CERTIFICATE-----
    MIIDrDCCApSgAwIBAgIIZHDCn0INjDgwDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTE4MB4XDTI2
    MTIyOTA2MDUxN1oXDTI3MTIyOTA2MDUxN1owLzEtMCsGA1UEAwwkYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZUAxNzk4NTI3OTE5MIIBIjANBgkqhkiG9w0BAQEFAAOC
    AQ8AMIIBCgKCAQEAyOZ48Xm1PVIih891jvdcALSJ2kikH4TDzWHjmnsplQWJklli
    M+/oZiwV4e+fly0FIOcgXRexB6YthUBDlgM5LZCNaDzZ2IXeT1lU3Bozklw1z2Bx
    CPt2b9bO5LRY7617sfYVIPg6baERmPuqi6bPD9HDUgeNIz04DsapXfpclI+JuF14
    bXY/Sw/I/LOUl2ntGhlpeV1qENJlj9c8OzbqpQApfAY8NJJU6WBC51eEFUsjxp6m
    b76YXXYK8KCwaKWCxIAq/E8DkTFXbjGBjz9224CfKGiocn35QHIu0y3hA2b3OY3I
    k64uNlwzvmYPAbA51FtVnUuGZFzlvKCpv0HQ1QIDAQABo4HIMIHFMA4GA1UdDwEB
    /wQEAwIFoDATBgNVHSUEDDAKBggrBgEFBQcDATAMBgNVHRMBAf8EAjAAMB8GA1Ud
    IwQYMBaAFCIq58kvJPfzuyJctxeGdZBNy2irMG8GA1UdEQRoMGaCGWFudHJlYS1t
    Yy13ZWJob29rLXNlcnZpY2WCMWFudHJlYS1tYy13ZWJob29rLXNlcnZpY2UuYW50
    cmVhLW11bHRpY2x1c3Rlci5zdmOHBH8AAAGHEAAAAAAAAAAAAAAAAAAAAAEwDQYJ
    KoZIhvcNAQELBQADggEBABVWczqxSUqOzO7xVrLBII2dvCuBmRileC24t2LcpPnj
    Bhslv7CJQhsS58EX58ZbJiZUisbY9u26AvgR1UckXIXsbkGxuUTVRGEXR5nztsTF
    G/xrmks8vpE5HThn9Di+F4TC9BoU7aEU5LRaagymunH96LrNW5AJuYh/qXrTweoS
    8oEyCZ76sttQC97IDeGGtgqtSeHIt6oE/iNLJs8xEHJpPYN544KoL+xakgXa7I1o
    6S89wj85nJBOObOZeTGrLfpOCudT2bpSQuXyo5kUBRiAenZxtUkCUNitstrx0lzV
    wv8JK4Wqt9QOX8mPhUaoGFeZCjafPrNVRaouJ0VuKHQ=
    -----END CERTIFICATE-----
    -----BEGIN CERTIFICATE-----
    MIIDKDCCAhCgAwIBAgIIWmMqHlsidlkwDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTE4MB4XDTI2
    MTIyOTA2MDUxN1oXDTI3MTIyOTA2MDUxN1owMjEwMC4GA1UEAwwnYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTE4MIIBIjANBgkqhkiG9w0BAQEF
    AAOCAQ8AMIIBCgKCAQEAw26BcPDAouxXXWz/JlEwHlIMMg74PNY10JBvltsMfefP
    9st7P9ZVyZolOvIlgEmvTm9RtdGziHeeynsClCcB0gXmCMN0mIbWv8IcYFfaJAUM
    h7/R3SWsCT6rf6y98WgmoHjpfDn4cVBTPQ7F8n4HTrjD4eE8JO8vPs4JMZghBaPJ
    EeqFpcLn/qxf61utlxfxmspQylLyN/NILK5eyLIa5MS5hlfER00UIKpBOsZNUyK5
    iB269CwL1+T/ujvabM6U+vxBEpek+EoyTiAAKE8Podq4QaEKi7ZhNl7VSQBoLKd1
    373Paw8itNdjxwia0f11PrGQHZsqO6/yFlofG4JCzwIDAQABo0IwQDAOBgNVHQ8B
    Af8EBAMCAqQwDwYDVR0TAQH/BAUwAwEB/zAdBgNVHQ4EFgQUIirnyS8k9/O7Ily3
    F4Z1kE3LaKswDQYJKoZIhvcNAQELBQADggEBABZgBCsTEi0Kzf6j6FY/8VFoewGO
    WEcfC8qx2lnCMxfci9IZzQ1S6c1zfVBg2jBsLO4WM8K9lYdBzqNcikGkeOhMBlbm
    b/SowVch8Zc81/dBNs2TyuzeacVaVJ0uKaDf6wyRw7/9Bgp9Te9VlyxDrrCOUrNs
    R4672TLhdoCqu6E2KobHnXneAxyyefAtq3pIKKK9YoJNmC9lPEZIW+pQFBeNiv41
    NrOb7sK9PN4La8yr/fZ7HfME526BuZ8Z64Dem8Q172mZS3Ymw/WzTCAUsX9qaTE3
    0AwIotuBzDvThY5SLEhZNyeXuArSZsGIvvwA0SiP2uyeeS0I0HCUfKhNlfs=
    -----END CERTIFICATE-----
apiVersion: v1
data:
  controller_manager_config.yaml: |-
    enableStretchedNetworkPolicy: true
    endpointIPType: PodIP
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T07:05:16Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:16Z"
  name: antrea-mc-controller-config
  namespace: antrea-multicluster
  resourceVersion: "245"
  uid: ccd2d606-61b2-4c55-9606-014c26fb64b1
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:05:16Z"
  labels:
    kubernetes.io/metadata.name: antrea-multicluster
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:16Z"
  name: antrea-multicluster
  resourceVersion: "243"
  uid: 2e8814c3-46dc-48d5-9517-6df990c25de0
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:04:42Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T07:04:42Z"
  name: kube-system
  resourceVersion: "4"
  uid: 85c5b66c-e135-4b83-adad-40a3ef6d1fa9
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-12-29T07:05:16Z"
  name: antrea-mc-controller
  namespace: antrea-multicluster
  resourceVersion: "247"
  uid: f60a0eef-4114-4af0-a4f5-3fad303ba5b6
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    multicluster.antrea.io/cluster-id: east
  creationTimestamp: "2026-12-29T07:05:20Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:20Z"
  name: east
  namespace: antrea-multicluster
  resourceVersion: "257"
  uid: 571c5827-c58a-4a5e-b8b9-351a3b8beac9
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    multicluster.antrea.io/cluster-id: west
  creationTimestamp: "2026-12-29T07:05:24Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:24Z"
  name: west
  namespace: antrea-multicluster
  resourceVersion: "261"
  uid: 96959103-e5b4-4095-b96b-b380a76c469c
