apiVersion: multicluster.crd.antrea.io/v1alpha1
clusterID: east
clusterSetID: set
kind: MemberClusterAnnounce
leaderClusterID: hub
metadata:
  annotations:
    touch-ts: "2026-12-29T07:06:46Z"
  creationTimestamp: "2026-12-29T07:05:26Z"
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
    time: "2026-12-29T07:06:46Z"
  name: member-announce-from-east
  namespace: antrea-multicluster
  resourceVersion: "323"
  uid: 7282e416-0673-458e-a9a5-35dcf499dbec
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
clusterID: west
clusterSetID: set
kind: MemberClusterAnnounce
leaderClusterID: hub
metadata:
  annotations:
    touch-ts: "2026-12-29T07:06:38Z"
  creationTimestamp: "2026-12-29T07:05:28Z"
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
    time: "2026-12-29T07:06:38Z"
  name: member-announce-from-west
  namespace: antrea-multicluster
  resourceVersion: "322"
  uid: 70a40f65-41f6-408a-bc5b-e6f128dd99e9
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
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
    time: "2026-12-29T07:06:00Z"
  name: east-1834cf0966b64b41
  namespace: antrea-multicluster
  resourceVersion: "285"
  uid: 06f4dc70-00aa-4aa8-ab40-40783c9e3621
spec:
  clusterID: east
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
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
    time: "2026-12-29T07:06:00Z"
  name: east-5617ebe53fc57744
  namespace: antrea-multicluster
  resourceVersion: "287"
  uid: 8d982efd-e86f-48d0-83b6-1f48d4357668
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
  resourceVersion: "275"
  uid: fb776817-648f-44d1-8e80-acb483d4376b
spec:
  clusterID: east
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:55Z"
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
    time: "2026-12-29T07:05:54Z"
  name: east-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "276"
  uid: 7d956392-d8fc-4090-943e-da7f61d8f693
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
  creationTimestamp: "2026-12-29T07:06:02Z"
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
    time: "2026-12-29T07:06:02Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:02Z"
  name: east-shop-pay-endpoints
  namespace: antrea-multicluster
  resourceVersion: "306"
  uid: 16b1bc06-3780-487b-8a38-66a6f9d751c0
spec:
  clusterID: east
  endpoints:
    subsets:
    - addresses:
      - ip: 10.97.174.124
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: pay
  namespace: shop
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:02Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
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
    time: "2026-12-29T07:06:01Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:01Z"
  name: east-shop-pay-service
  namespace: antrea-multicluster
  resourceVersion: "296"
  uid: c3145163-63cc-4041-84ff-9e66df20a208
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
  - lastTransitionTime: "2026-12-29T07:06:01Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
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
    time: "2026-12-29T07:06:01Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:02Z"
  name: east-shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "301"
  uid: dd3fbcce-4d6b-4413-970b-d9efac1f2ed9
spec:
  clusterID: east
  endpoints:
    subsets:
    - addresses:
      - ip: 10.97.90.235
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: web
  namespace: shop
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:02Z"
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
    time: "2026-12-29T07:06:00Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:01Z"
  name: east-shop-web-service
  namespace: antrea-multicluster
  resourceVersion: "292"
  uid: 27d685ac-8e66-45ec-b7b9-ed5bb6a2e599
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
  - lastTransitionTime: "2026-12-29T07:06:01Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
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
    time: "2026-12-29T07:06:01Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:02Z"
  name: lockdown
  namespace: antrea-multicluster
  resourceVersion: "302"
  uid: 3877d406-f44b-4fe5-bc0c-72d74068dd33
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
  - lastTransitionTime: "2026-12-29T07:06:02Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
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
    time: "2026-12-29T07:06:01Z"
  name: west-1834cf0966b64b41
  namespace: antrea-multicluster
  resourceVersion: "295"
  uid: fa781b22-fec7-456c-8e28-a792e4939ee4
spec:
  clusterID: west
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:57Z"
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
    time: "2026-12-29T07:05:57Z"
  name: west-8f8481815a0d4e35
  namespace: antrea-multicluster
  resourceVersion: "280"
  uid: 7b5fcd0d-e722-490f-afd2-d8b62b51b297
spec:
  clusterID: west
  kind: LabelIdentity
  labelIdentity:
    normalizedLabel: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:57Z"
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
    time: "2026-12-29T07:05:57Z"
  name: west-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "281"
  uid: cd590c14-00e8-4d9e-a712-33d8d2612a4b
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
  creationTimestamp: "2026-12-29T07:06:02Z"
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
    time: "2026-12-29T07:06:02Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:02Z"
  name: west-shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "310"
  uid: 91866cdc-d51b-4d3f-a13d-c9fd6be2857a
spec:
  clusterID: west
  endpoints:
    subsets:
    - addresses:
      - ip: 10.98.16.10
      ports:
      - port: 80
        protocol: TCP
  kind: Endpoints
  name: web
  namespace: shop
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:02Z"
    status: "True"
    type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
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
    time: "2026-12-29T07:06:01Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:02Z"
  name: west-shop-web-service
  namespace: antrea-multicluster
  resourceVersion: "303"
  uid: aabb8097-4cf0-4a53-8829-d7c54aa90c3c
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
  - lastTransitionTime: "2026-12-29T07:06:02Z"
    status: "True"
    type: Succeeded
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
  name: 1834cf0966b64b41
  namespace: antrea-multicluster
  resourceVersion: "286"
  uid: 8dedbf22-4326-4dee-802e-3e0d8d6c3329
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 2
    label: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: 5617ebe53fc57744
  namespace: antrea-multicluster
  resourceVersion: "289"
  uid: 8ff1bba4-5e1f-4f06-aaba-81836614b2ad
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 3
    label: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:55Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:55Z"
  name: 8f8481815a0d4e35
  namespace: antrea-multicluster
  resourceVersion: "277"
  uid: 6fb9bda1-ad7e-4348-9efe-17fe0c5d3196
spec:
  kind: LabelIdentity
  labelIdentity:
    id: 1
    label: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:55Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:55Z"
  name: east-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "278"
  uid: 6f26c27c-8b8a-4300-9028-4d1a29e1bad8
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
  creationTimestamp: "2026-12-29T07:06:02Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: lockdown-antreaclusternetworkpolicy
  namespace: antrea-multicluster
  resourceVersion: "300"
  uid: 728d6b6a-9cf2-40e7-8bc4-a46b24da8cec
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
  creationTimestamp: "2026-12-29T07:06:02Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: shop-pay-endpoints
  namespace: antrea-multicluster
  resourceVersion: "305"
  uid: 1ce6d00b-d38d-4835-a718-a396750bcb5b
spec:
  endpoints:
    subsets:
    - addresses:
      - ip: 10.97.174.124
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
  creationTimestamp: "2026-12-29T07:06:01Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: shop-pay-service
  namespace: antrea-multicluster
  resourceVersion: "294"
  uid: 58c808f5-0ad9-448c-b4e5-dbb48bb69f66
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
  creationTimestamp: "2026-12-29T07:06:02Z"
  generation: 2
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:02Z"
  name: shop-web-endpoints
  namespace: antrea-multicluster
  resourceVersion: "309"
  uid: 5dfbde17-1c6a-49e1-88d1-485a2c578e3f
spec:
  endpoints:
    subsets:
    - addresses:
      - ip: 10.98.16.10
      ports:
      - port: 80
        protocol: TCP
    - addresses:
      - ip: 10.97.90.235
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
    - lastTransitionTime: "2026-12-29T07:06:02Z"
      message: update is successful
      status: "True"
      type: Succeeded
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ResourceImport
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: shop-web-service
  namespace: antrea-multicluster
  resourceVersion: "290"
  uid: f103b216-06ab-4985-bd48-cee0eb07495c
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
  creationTimestamp: "2026-12-29T07:05:57Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:57Z"
  name: west-clusterinfo
  namespace: antrea-multicluster
  resourceVersion: "282"
  uid: 90d66a93-ba51-4590-ac04-428739ce7b7d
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
  creationTimestamp: "2026-12-29T07:05:18Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:18Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:05:50Z"
  name: set
  namespace: antrea-multicluster
  resourceVersion: "274"
  uid: 1fc998f2-260b-4f80-914a-20fbe6d9ad25
spec:
  clusterID: hub
  leaders:
  - clusterID: hub
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: east
    conditions:
    - lastTransitionTime: "2026-12-29T07:05:26Z"
      message: Member Connected
      reason: Connected
      status: "True"
      type: Ready
  - clusterID: west
    conditions:
    - lastTransitionTime: "2026-12-29T07:05:28Z"
      message: Member Connected
      reason: Connected
      status: "True"
      type: Ready
  conditions:
  - lastTransitionTime: "2026-12-29T07:05:50Z"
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
    MIIDrDCCApSgAwIBAgIIB4L4ASHAAxwwDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTE5MB4XDTI2
    MTIyOTA2MDUxOVoXDTI3MTIyOTA2MDUxOVowLzEtMCsGA1UEAwwkYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZUAxNzk4NTI3OTIwMIIBIjANBgkqhkiG9w0BAQEFAAOC
    AQ8AMIIBCgKCAQEAtsC4mPjWri7G7GAI+f4AnIvpETCnetK+HJ9cE8k1BEatoG9Z
    JwdnAExcgDvPrkKQoJT6jk3tAFsbqOZqtcQawb86qHY9mkbUsfcUjswK/UYWUe/o
    o+bYbeA5vD0jn13sAbghclI1j0sv20RrA7npAROG4QTo81M4pHqXngXXKyT8KVgl
    EX0lYZSU/CMzxBeWKMawMcPoMW40LkSQ9Wmbj2yOMLo0CkLzYv4T2HmtZNGRpvBA
    QU0PI6lwzE2Gg1PSf+EQpuZGK8aXyvOfCW+sBocuJiIlC67DXfBHJKkxwP/qchY6
    4Wq3i7LWbgioFs06h3sHQO3yDUWU77u2vRYOwwIDAQABo4HIMIHFMA4GA1UdDwEB
    /wQEAwIFoDATBgNVHSUEDDAKBggrBgEFBQcDATAMBgNVHRMBAf8EAjAAMB8GA1Ud
    IwQYMBaAFOYN4p4GNIMaEuqgm6r3sgw6KcaZMG8GA1UdEQRoMGaCGWFudHJlYS1t
    Yy13ZWJob29rLXNlcnZpY2WCMWFudHJlYS1tYy13ZWJob29rLXNlcnZpY2UuYW50
    cmVhLW11bHRpY2x1c3Rlci5zdmOHBH8AAAGHEAAAAAAAAAAAAAAAAAAAAAEwDQYJ
    KoZIhvcNAQELBQADggEBABTEYJz/CRmJ1LbiNJm+OaXNVRY8GXL2ov1eP0phEzhm
    yRcJmI9VZFndi42gpBOVxbb8nezKTpR3qX0pBmMxuC2SkbOTVuS+fXy/7j88EVHP
    XC+1bfFiAFhu/TeDuEfgHg9ccjXlfBI0bo1dZRMxkb7U+kflW5aCTIELgIiGPlYX
    VNum9C9nS3qrD7+x34q8+ZDPRYeSFTFyz5v8EuOHkxFU3Q3pn5pjjnTwVTgdO9Tv
    gq5n4l6jQImnccZijrgKgoxnoCHB7WXwQg3nwZfXU/nrbM1SBSjv6WS4VhUE/9pc
    1Fbj1oPJoEIlH2b6KL1cjLa31AW7j3pdonc52p2qSao=
    -----END CERTIFICATE-----
    -----BEGIN CERTIFICATE-----
    MIIDKDCCAhCgAwIBAgIIX4dKka7Mx7swDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTE5MB4XDTI2
    MTIyOTA2MDUxOVoXDTI3MTIyOTA2MDUxOVowMjEwMC4GA1UEAwwnYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTE5MIIBIjANBgkqhkiG9w0BAQEF
    AAOCAQ8AMIIBCgKCAQEAx5a8As2+yav9JFAnOJGnzZT2hJDcH27lVMq0uYX6I/vv
    8kmvqUfeUNRAb+iGNgEVSBNClNd3l04HHsKYV7UkfdFE3HmzsVwGGfpiAp41nuPB
    u6i4KF64ERMEBtysvepYPDTowWwORKiWUYHDkRuWRBr+Y6825K2KttSssk+vt2Aq
    V1kbaCOdixSKBx6rIqTJuYBc/4YxLnEt6DsN8722Yml8M4l2YY2bmXDuFSce3yrZ
    me2ZDl/eEL3TY9FTVMF/bbyxyPu2NwGnC+n0JnOCFdl6a3qQgejbrRHxBI7btNLC
    znuVz5LZmD+LNv/nXufsZ1r6WpVYRtjnJeQLBv8BLwIDAQABo0IwQDAOBgNVHQ8B
    Af8EBAMCAqQwDwYDVR0TAQH/BAUwAwEB/zAdBgNVHQ4EFgQU5g3ingY0gxoS6qCb
    qveyDDopxpkwDQYJKoZIhvcNAQELBQADggEBAKDsWebUkgGeCfxOrKOghlJqDx4V
    fgorAHE2wtygMBW6cSzbgom+Azl9Q7JhUguk4CaRl6saXcrN+pxuAZpnfcgRkiHR
    EvhsSlsQ4NXNCA0PAKzZ7GgoO11RL/277tJo38a0Lacdi/wWcuJ3fqaxzUjgQ43P
    MUA6T4SflbC0obtcaspxat0TwDFpdyLCEYUMgtDeQ+wtuCQksF1LxC+tDfTAYuXf
    DthNsJB/PU3A/UIxJrRs8iNd1zTQ1me52G/OhYpYE5HRvGUD0wt84Tqs8Ge5ieC3
    51KbVfmpCFpZI5is9SyFYSdMFP43GQApie8SdOoeS2+T0UgK92K1bZEgEvk=
    -----END CERTIFICATE-----
apiVersion: v1
data:
  controller_manager_config.yaml: |-
    enableStretchedNetworkPolicy: true
    endpointIPType: ClusterIP
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T07:05:18Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:18Z"
  name: antrea-mc-controller-config
  namespace: antrea-multicluster
  resourceVersion: "246"
  uid: 4cd8f9e2-7dd4-4a31-a862-93e4a58215b4
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:05:18Z"
  labels:
    kubernetes.io/metadata.name: antrea-multicluster
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:18Z"
  name: antrea-multicluster
  resourceVersion: "244"
  uid: f822a2e5-fd19-453d-965b-eb57fa7d1709
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:04:25Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T07:04:25Z"
  name: kube-system
  resourceVersion: "7"
  uid: af633e5c-c7d6-48bc-80a4-debe9cbf57bd
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-12-29T07:05:18Z"
  name: antrea-mc-controller
  namespace: antrea-multicluster
  resourceVersion: "248"
  uid: 9c8a580e-c0cd-4f67-a414-862bd43b4339
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    multicluster.antrea.io/cluster-id: east
  creationTimestamp: "2026-12-29T07:05:21Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:21Z"
  name: east
  namespace: antrea-multicluster
  resourceVersion: "258"
  uid: e01e27f2-e403-4682-95e5-0aab31715a86
---
apiVersion: v1
kind: ServiceAccount
metadata:
  annotations:
    multicluster.antrea.io/cluster-id: west
  creationTimestamp: "2026-12-29T07:05:25Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:25Z"
  name: west
  namespace: antrea-multicluster
  resourceVersion: "261"
  uid: 6ca2c0fc-c379-49f0-ade0-48a57ac1160d
