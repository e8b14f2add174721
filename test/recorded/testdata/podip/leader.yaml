apiVersion: multicluster.crd.antrea.io/v1alpha1
clusterID: east
clusterSetID: set
kind: MemberClusterAnnounce
leaderClusterID: hub
metadata:
  annotations:
    touch-ts: "2026-12-31T14:45:09Z"
  creationTimestamp: "2026-12-31T14:42:52Z"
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
    time: "2026-12-31T14:45:09Z"
  name: member-announce-from-east
  namespace: antrea-multicluster
  resourceVersion: "358"
  uid: aa94c125-e128-44a7-9e5c-8331b7237f2f
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
clusterID: west
clusterSetID: set
kind: MemberClusterAnnounce
leaderClusterID: hub
metadata:
  annotations:
    touch-ts: "2026-12-31T14:45:13Z"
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
    time: "2026-12-31T14:45:13Z"
  name: member-announce-from-west
  namespace: antrea-multicluster
  resourceVersion: "359"
  uid: 96cc0920-8088-4c24-b9cf-38db90581a0c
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
    time: "2026-12-31T14:43:24Z"
  name: east-1834cf0966b64b41
  namespace: antrea-multicluster
  resourceVersion: "281"
  uid: d086b6a5-21e5-4ead-b01f-fb347fa99484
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
    time: "2026-12-31T14:43:24Z"
  name: east-5617ebe53fc57744
  namespace: antrea-multicluster
  resourceVersion: "284"
  uid: 15d18e2a-59c5-4052-afd1-da385ddb9d90
spec:
  clusterID: east
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-31T14:43:21Z"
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
    time: "2026-12-31T14:43:21Z"
  name: east-8f8481815a0d4e35
  namespace: antrea-multicluster
  resourceVersion: "271"
  uid: 0fe52389-931b-4419-8755-1472a727a880
spec:
  clusterID: east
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
    time: "2026-12-31T14:43:59Z"
  name: east-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "328"
  uid: d2079b64-3e8d-4521-9165-0650c7303233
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
  creationTimestamp: "2026-12-31T14:43:24Z"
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
    time: "2026-12-31T14:43:29Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:29Z"
  name: east-shop-pay-endpoints
  namespace: antrea-multicluster
  resourceVersion: "317"
  uid: ad65aad1-0eda-4f4d-ac90-769cfdef43fb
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
  - lastTransitionTime: "2026-12-31T14:43:29Z"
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
  resourceVersion: "295"
  uid: 86cf44fb-83fa-4216-9b5a-a26bd2cee8ff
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
    time: "2026-12-31T14:43:28Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:29Z"
  name: east-shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "313"
  uid: 75eb6c92-5b4c-4006-81a5-ae627bdc1b94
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
  - lastTransitionTime: "2026-12-31T14:43:29Z"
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
  name: east-shop-web-service
  namespace: antrea-multicluster
  resourceVersion: "287"
  uid: ef1d5bfe-502f-41a3-b20b-1d67aa0040fc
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
  resourceVersion: "299"
  uid: ae283e06-ec2a-42e1-81fe-de8a9436c40d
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
  resourceVersion: "293"
  uid: dc66933b-b5ef-47c0-94f9-98936d21e5e9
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
  uid: 54f48593-e839-4b3b-a8c6-ebaae61b2008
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
    time: "2026-12-31T14:44:32Z"
  name: west-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "345"
  uid: 6041e9e4-cd12-4ae2-8d0f-5b1c0629a2a3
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
  creationTimestamp: "2026-12-31T14:43:24Z"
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
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:44:02Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:44:02Z"
  name: west-shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "335"
  uid: 2deca2f9-796f-4838-bb94-c0980c62bf43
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
  - lastTransitionTime: "2026-12-31T14:44:02Z"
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
  resourceVersion: "301"
  uid: 7b4bf794-5302-44af-817b-5c36f666f33b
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
  namespace: antrea-multicluster
  resourceVersion: "282"
  uid: aa712d8b-e6af-4448-bc38-1b7f8e6dccd0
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
  resourceVersion: "286"
  uid: e20534d6-b95e-4122-bc85-c3709b0ee4ff
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 3
    label: ns:kubernetes.io/metadata.name=shop&pod:app=pay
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
  name: 8f8481815a0d4e35
  namespace: antrea-multicluster
  resourceVersion: "274"
  uid: b28cae41-64d5-4ee1-8c80-5fa0ce846eab
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 1
    label: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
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
  namespace: antrea-multicluster
  resourceVersion: "329"
  uid: 96a8c1ee-8044-4bab-b9e4-33afea40a79a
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
  resourceVersion: "296"
  uid: f5a176b8-d315-479d-b0fc-88613b84edef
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
  generation: 2
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:43:29Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:29Z"
  name: shop-pay-endpoints
  namespace: antrea-multicluster
  resourceVersion: "316"
  uid: e1c55ff4-261c-447e-be79-c24f65e510c0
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
    - lastTransitionTime: "2026-12-31T14:43:29Z"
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
  name: shop-pay-service
  namespace: antrea-multicluster
  resourceVersion: "292"
  uid: 5cdde869-f3bf-4b1f-b8bb-b826c3f202b4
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
  generation: 7
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-31T14:44:02Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:44:02Z"
  name: shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "334"
  uid: 2abb3002-9831-41b0-be08-5e18a67a5da1
spec:
  endpoints:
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
  kind: Endpoints
  name: web
  namespace: shop
status:
  clusterStatuses:
  - clusterID: west
    conditions:
    - lastTransitionTime: "2026-12-31T14:44:02Z"
      message: update is successful
      status: "True"
      type: Succeeded
  - clusterID: east
    conditions:
    - lastTransitionTime: "2026-12-31T14:43:29Z"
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
  resourceVersion: "285"
  uid: 53104a59-e19b-4f7f-9804-01189e21fe67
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
  namespace: antrea-multicluster
  resourceVersion: "346"
  uid: 570257bd-a17e-45b3-ab73-075712095449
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
  creationTimestamp: "2026-12-31T14:42:48Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:48Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-31T14:43:48Z"
  name: set
  namespace: antrea-multicluster
  resourceVersion: "324"
  uid: 0a963683-b64e-4917-91f9-25b6672e1888
spec:
  clusterID: hub
  leaders:
  - clusterID: hub
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: east
    conditions:
    - lastTransitionTime: "2026-12-31T14:42:52Z"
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
    endpointIPType: PodIP
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-31T14:42:48Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:48Z"
  name: antrea-mc-controller-config
  namespace: antrea-multicluster
  resourceVersion: "242"
  uid: b9e35d88-9278-48a0-b9d3-738e5107071e
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T14:42:48Z"
  labels:
    kubernetes.io/metadata.name: antrea-multicluster
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:48Z"
  name: antrea-multicluster
  resourceVersion: "240"
  uid: 7edc0d2f-1187-4849-8fa1-60a8aa92c600
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-31T14:42:41Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-31T14:42:41Z"
  name: kube-system
  resourceVersion: "5"
  uid: f614bc9d-4276-4d38-a870-ad3d40ed26d1
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-12-31T14:42:48Z"
  name: antrea-mc-controller
  namespace: antrea-multicluster
  resourceVersion: "244"
  uid: 07546748-04fa-45c7-8134-405cb0a3df70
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
  uid: d0b6a8fc-bbbd-4df9-b538-3779696f4ee7
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    multicluster.antrea.io/cluster-id: west
  creationTimestamp: "2026-12-31T14:42:51Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-31T14:42:51Z"
  name: west
  namespace: antrea-multicluster
  resourceVersion: "257"
  uid: c38e6652-26db-45a0-bcfe-266e288815c9
