apiVersion: multicluster.crd.antrea.io/v1alpha1
clusterID: east
clusterSetID: set
kind: MemberClusterAnnounce
leaderClusterID: hub
metadata:
  annotations:
    touch-ts: "2026-12-31T14:44:01Z"
  creationTimestamp: "2026-12-31T14:42:51Z"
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
    time: "2026-12-31T14:44:01Z"
  name: member-announce-from-east
  namespace: antrea-multicluster
  resourceVersion: "317"
  uid: 7c01572e-8bf3-4868-a6cf-3a4f68e97fbf
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
clusterID: west
clusterSetID: set
kind: MemberClusterAnnounce
leaderClusterID: hub
metadata:
  annotations:
    touch-ts: "2026-12-31T14:44:02Z"
  creationTimestamp: "2026-12-31T14:42:52Z"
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
    time: "2026-12-31T14:44:02Z"
  name: member-announce-from-west
  namespace: antrea-multicluster
  resourceVersion: "318"
  uid: 20cc1271-6898-4391-ad3c-ce516aa529bb
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:23Z"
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
    time: "2026-12-31T14:43:23Z"
  name: east-1834cf0966b64b41
  namespace: antrea-multicluster
  resourceVersion: "280"
  uid: 27b54bca-f3b0-40da-90f4-2ec4e0de1fc2
spec:
  clusterID: east
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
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
    time: "2026-12-31T14:43:23Z"
  name: east-5617ebe53fc57744
  namespace: antrea-multicluster
  resourceVersion: "282"
  uid: 9c515582-b7db-49b5-a022-0aca48a6bef3
spec:
  clusterID: east
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:20Z"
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
    time: "2026-12-31T14:43:20Z"
  name: east-8f8481815a0d4e35
  namespace: antrea-multicluster
  resourceVersion: "271"
  uid: fb5d3143-bd37-44ab-b809-e5a19a8a9901
spec:
  clusterID: east
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:20Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 1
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
    time: "2026-12-31T14:43:20Z"
  name: east-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "272"
  uid: 3f97df47-5785-4a07-9232-098d4b7d62a7
spec:
  clusterID: east
  clusterInfo:
    clusterID: east
    gatewayInfos:
    - gatewayIP: 192.0.2.10
    serviceCIDR: 10.97.0.0/16
  kind: ClusterInfo
  name: east
  namespace: kube-system
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 1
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
    time: "2026-12-31T14:43:24Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:24Z"
  name: east-shop-pay-endpoints
  namespace: antrea-multicluster
  resourceVersion: "301"
  uid: 14724aac-9247-407f-ae61-63f0b0eb3956
spec:
  clusterID: east
  endpoints:
    subsets:
    - addresses:
      - ip: 10.97.115.197
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: pay
  namespace: shop
status:
  conditions:
  - lastTransitionTime: "2026-12-31T14:43:24Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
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
    time: "2026-12-31T14:43:24Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:24Z"
  name: east-shop-pay-service
  namespace: antrea-multicluster
  resourceVersion: "292"
  uid: 11bcf066-8b49-49b9-a58e-bd93aad31856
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
  - lastTransitionTime: "2026-12-31T14:43:24Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 1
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
    time: "2026-12-31T14:43:24Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:24Z"
  name: east-shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "294"
  uid: fa7ff2b3-205b-4ed9-bac8-c71303d96652
spec:
  clusterID: east
  endpoints:
    subsets:
    - addresses:
      - ip: 10.97.43.3
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: web
  namespace: shop
status:
  conditions:
  - lastTransitionTime: "2026-12-31T14:43:24Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:23Z"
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
    time: "2026-12-31T14:43:23Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:24Z"
  name: east-shop-web-service
  namespace: antrea-multicluster
  resourceVersion: "286"
  uid: 2e45d63f-2d92-4883-9f3f-7bfc5b0bfc77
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
  - lastTransitionTime: "2026-12-31T14:43:24Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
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
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:24Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:43:24Z"
  name: lockdown
  namespace: antrea-multicluster
  resourceVersion: "297"
  uid: bfe03bb0-60d0-4090-9f09-0d76616b6ec9
spec:
  clusterNetworkPolicy:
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
  kind: AntreaClusterNetworkPolicy
  name: lockdown
status:
  conditions:
  - lastTransitionTime: "2026-12-31T14:43:24Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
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
    time: "2026-12-31T14:43:24Z"
  name: west-1834cf0966b64b41
  namespace: antrea-multicluster
  resourceVersion: "287"
  uid: 6e54799d-8634-4112-adb5-173dbf590d8b
spec:
  clusterID: west
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:21Z"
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
    time: "2026-12-31T14:43:21Z"
  name: west-8f8481815a0d4e35
  namespace: antrea-multicluster
  resourceVersion: "275"
  uid: 2ca51e17-3e0c-4e33-94d1-002631661f1c
spec:
  clusterID: west
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:21Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 1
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
    time: "2026-12-31T14:43:21Z"
  name: west-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "276"
  uid: 5eb82c68-01af-4653-8735-15abf56a5a89
spec:
  clusterID: west
  clusterInfo:
    clusterID: west
    gatewayInfos:
    - gatewayIP: 192.0.2.20
    serviceCIDR: 10.98.0.0/16
  kind: ClusterInfo
  name: west
  namespace: kube-system
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
  finalizers:
  - resourceexport.antrea.io/finalizer
  generation: 1
  labels:
    sourceClusterID: west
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
    time: "2026-12-31T14:43:24Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:24Z"
  name: west-shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "305"
  uid: 246f3a53-e9e3-4ab0-baa8-78397f504530
spec:
  clusterID: west
  endpoints:
    subsets:
    - addresses:
      - ip: 10.98.225.227
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: web
  namespace: shop
status:
  conditions:
  - lastTransitionTime: "2026-12-31T14:43:24Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:24Z"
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
    time: "2026-12-31T14:43:24Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:24Z"
  name: west-shop-web-service
  namespace: antrea-multicluster
  resourceVersion: "298"
  uid: d37605ba-b141-433f-9c28-d153b537598d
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
  - lastTransitionTime: "2026-12-31T14:43:24Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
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
  namespace: antrea-multicluster
  resourceVersion: "281"
  uid: dee6109f-0494-4b68-b6e7-27f92628ec40
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 2
    label: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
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
  namespace: antrea-multicluster
  resourceVersion: "285"
  uid: e62f1295-5aa0-4a5d-a8f9-79295356e7b6
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 3
    label: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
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
  namespace: antrea-multicluster
  resourceVersion: "274"
  uid: eadba8b2-ea82-41f1-a9ea-77573b909fe4
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 1
    label: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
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
  namespace: antrea-multicluster
  resourceVersion: "273"
  uid: 6c769ad9-7ca8-4e5b-ab23-27495e9b6b5b
spec:
  clusterinfo:
    clusterID: east
    gatewayInfos:
    - gatewayIP: 192.0.2.10
    serviceCIDR: 10.97.0.0/16
  kind: ClusterInfo
  name: east-clusterinfo
  namespace: antrea-multicluster
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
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
  name: lockdown-antreaclusternetworkpolicy
  namespace: antrea-multicluster
  resourceVersion: "295"
  uid: 4edaf3ce-663e-404c-9fde-d0a28b5b39fe
spec:
  clusternetworkpolicy:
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
  kind: AntreaClusterNetworkPolicy
  name: lockdown
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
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
  name: shop-pay-endpoints
  namespace: antrea-multicluster
  resourceVersion: "300"
  uid: b7a51d55-a849-44a2-871e-19c0d01af1df
spec:
  endpoints:
    subsets:
    - addresses:
      - ip: 10.97.115.197
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: pay
  namespace: shop
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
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
  name: shop-pay-service
  namespace: antrea-multicluster
  resourceVersion: "290"
  uid: 4f48700b-0fe1-4402-a091-1491a861db60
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
  creationTimestamp: "2026-12-31T14:43:24Z"
  generation: 2
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:24Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:24Z"
  name: shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "304"
  uid: ba1aed37-4c1f-401c-b247-847e60712475
spec:
  endpoints:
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
  kind: Endpoints
  name: web
  namespace: shop
status:
  clusterStatuses:
  - clusterID: west
    conditions:
    - lastTransitionTime: "2026-12-31T14:43:24Z"
      message: update is successful
      status: "True"
      type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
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
  name: shop-web-service
  namespace: antrea-multicluster
  resourceVersion: "284"
  uid: e5c006c1-e30a-4fbf-b942-9ac7d0b184eb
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
  namespace: antrea-multicluster
  resourceVersion: "277"
  uid: 73901fab-b728-4a38-a838-1035798ef3c0
spec:
  clusterinfo:
    clusterID: west
    gatewayInfos:
    - gatewayIP: 192.0.2.20
    serviceCIDR: 10.98.0.0/16
  kind: ClusterInfo
  name: west-clusterinfo
  namespace: antrea-multicluster
---
apiVersion: multicluster.crd.antrea.io/v1alpha2
kind: ClusterSet
metadata:
  creationTimestamp: "2026-12-31T14:42:47Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:47Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:48Z"
  name: set
  namespace: antrea-multicluster
  resourceVersion: "312"
  uid: d4853554-692b-45cd-964f-318dbcb05ad0
spec:
  clusterID: hub
  leaders:
  - clusterID: hub
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: east
    conditions:
    - lastTransitionTime: "2026-12-31T14:42:51Z"
      message: Member Connected
      reason: Connected
      status: "True"
      type: Ready
  - clusterID: west
    conditions:
    - lastTransitionTime: "2026-12-31T14:42:52Z"
      message: Member Connected
      reason: Connected
      status: "True"
      type: Ready
  conditions:
  - lastTransitionTime: "2026-12-31T14:43:18Z"
    status: "True"
    type: Ready
  observedGeneration: 1
  readyClusters: 2
  totalClusters: 2
---
apiVersion: v1
data:
  controller_manager_config.yaml: |-
    enableStretchedNetworkPolicy: true
    endpointIPType: ClusterIP
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T14:42:47Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:47Z"
  name: antrea-mc-controller-config
  namespace: antrea-multicluster
  resourceVersion: "242"
  uid: 5da9b658-ded1-4046-8603-08ade6064277
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T14:42:47Z"
  labels:
    kubernetes.io/metadata.name: antrea-multicluster
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:47Z"
  name: antrea-multicluster
  resourceVersion: "240"
  uid: 6712f75b-59d9-4817-9aa5-bef373146aaa
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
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
  resourceVersion: "3"
  uid: 1672a3b8-188e-4290-93bd-5adad9c2dc53
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-12-31T14:42:47Z"
  name: antrea-mc-controller
  namespace: antrea-multicluster
  resourceVersion: "244"
  uid: 75058ded-cd0f-481c-8f68-4e00caefd479
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    multicluster.antrea.io/cluster-id: east
  creationTimestamp: "2026-12-31T14:42:50Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:50Z"
  name: east
  namespace: antrea-multicluster
  resourceVersion: "254"
  uid: ddba39fb-b4af-40bd-b024-01b36d3228cf
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    multicluster.antrea.io/cluster-id: west
  creationTimestamp: "2026-12-31T14:42:50Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:50Z"
  name: west
  namespace: antrea-multicluster
  resourceVersion: "257"
  uid: 49e03643-25ef-4297-a25e-d941961f012b
