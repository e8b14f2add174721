apiVersion: multicluster.crd.antrea.io/v1alpha2
kind: ClusterSet
metadata:
  creationTimestamp: "2026-12-29T07:05:21Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:21Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:05:54Z"
  name: set
  namespace: kube-system
  resourceVersion: "255"
  uid: d651a763-682f-4c1e-a850-a865530e89c2
spec:
  clusterID: east
  leaders:
  - clusterID: hub
    secret: leader-token
    server: https://127.0.0.1:40757
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: hub
    conditions:
    - lastTransitionTime: "2026-12-29T07:05:26Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T07:05:36Z"
      message: This leader cluster is the leader for local cluster
      status: "True"
      type: IsLeader
  conditions:
  - lastTransitionTime: "2026-12-29T07:05:54Z"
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
  creationTimestamp: "2026-12-29T07:05:54Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:54Z"
  name: node
  namespace: kube-system
  resourceVersion: "256"
  uid: dbf7b567-58c3-4a25-9b9a-c2aa8f9d85bc
serviceCIDR: 10.97.0.0/16
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 1
  name: pay
  namespace: shop
  resourceVersion: "275"
  uid: bbde79f3-3a05-49ba-91e2-2b7ca2ba0429
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:01Z"
    message: The Service is exported successfully
    reason: Succeed
    status: "True"
    type: Valid
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 1
  name: web
  namespace: shop
  resourceVersion: "271"
  uid: 1d26aec5-be3e-4b35-8162-8fc0f88c545e
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:01Z"
    message: The Service is exported successfully
    reason: Succeed
    status: "True"
    type: Valid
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
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 1
  labels:
    kubernetes.io/service-name: pay
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: pay
  namespace: shop
  resourceVersion: "269"
  uid: 03da43bd-5e14-428f-88e5-bfc167a6f115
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
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 1
  labels:
    kubernetes.io/service-name: web
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: web
  namespace: shop
  resourceVersion: "263"
  uid: 83a621d8-6962-4ef6-8f2a-8c0be0f13389
ports:
- name: ""
  port: 80
  protocol: TCP
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ClusterInfoImport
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
  namespace: kube-system
  resourceVersion: "259"
  uid: 11cb8d80-d9f0-4e5a-86d2-bf3d70133283
spec:
  clusterID: west
  gatewayInfos:
  - gatewayIP: 192.0.2.20
  serviceCIDR: 10.98.0.0/16
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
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
  resourceVersion: "265"
  uid: 39d3853c-53fe-4eb2-841b-f56832487f8d
spec:
  id: 2
  label: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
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
  resourceVersion: "272"
  uid: 3dbdac2a-2a57-4526-865a-457de28ff973
spec:
  id: 3
  label: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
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
  resourceVersion: "257"
  uid: fbf9beea-4d47-4cc1-a466-fb3a3a7d4268
spec:
  id: 1
  label: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: crd.antrea.io/v1beta1
kind: ClusterNetworkPolicy
metadata:
  annotations:
    multicluster.antrea.io/imported-acnp: "true"
  creationTimestamp: "2026-12-29T07:06:02Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: antrea-mc-lockdown
  resourceVersion: "281"
  uid: 65cbb15f-80ac-4f1c-ab5e-78868d95f09b
spec:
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
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata:
  creationTimestamp: "2026-12-29T07:06:02Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.x-k8s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: pay
  namespace: shop
  resourceVersion: "279"
  uid: a8bf4475-9062-4b77-a21e-5fc122c4d6d4
spec:
  ips:
  - 10.97.183.27
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.x-k8s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: web
  namespace: shop
  resourceVersion: "276"
  uid: 98ff4001-00b6-4e14-b464-dcb10506cf30
spec:
  ips:
  - 10.97.71.77
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: crd.antrea.io/v1beta1
kind: Tier
metadata:
  creationTimestamp: "2026-12-29T07:05:21Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:21Z"
  name: securityops
  resourceVersion: "241"
  uid: 16c03a26-b04c-421e-817e-fa370a912003
spec:
  priority: 100
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-29T07:06:02Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "278"
  uid: e67c6b73-a234-484d-aea5-2cfce073fcdd
spec:
  clusterIP: 10.97.183.27
  clusterIPs:
  - 10.97.183.27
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
  creationTimestamp: "2026-12-29T07:06:01Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "274"
  uid: e97325c7-3293-40b2-8937-d24eb26569a3
spec:
  clusterIP: 10.97.71.77
  clusterIPs:
  - 10.97.71.77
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
  creationTimestamp: "2026-12-29T07:06:00Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: pay
  namespace: shop
  resourceVersion: "268"
  uid: 4b48d430-65f4-48be-a0aa-12265ce276ae
spec:
  clusterIP: 10.97.174.124
  clusterIPs:
  - 10.97.174.124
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
  creationTimestamp: "2026-12-29T07:06:00Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: web
  namespace: shop
  resourceVersion: "262"
  uid: 29fd711e-45d6-410c-ba82-34848f6a1500
spec:
  clusterIP: 10.97.90.235
  clusterIPs:
  - 10.97.90.235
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
  creationTimestamp: "2026-12-29T07:06:02Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "282"
  uid: 5889a7d3-c8fa-4f09-b9c6-54dfb1982332
subsets:
- addresses:
  - ip: 10.97.174.124
  ports:
  - port: 80
    protocol: TCP
---
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-29T07:06:02Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "283"
  uid: 9c00ad46-e6b7-412e-bc65-3060005a9edd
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
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-29T07:05:21Z"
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
    time: "2026-12-29T07:05:21Z"
  name: antrea-mc-controller-1
  namespace: kube-system
  resourceVersion: "250"
  uid: 7bae49b7-f8d9-4484-af8a-8c9ffcb517ae
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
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
    time: "2026-12-29T07:06:00Z"
  name: pay
  namespace: shop
  resourceVersion: "266"
  uid: bd62f7e2-4634-42aa-9a98-2708e8576406
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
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
    time: "2026-12-29T07:05:59Z"
  name: web
  namespace: shop
  resourceVersion: "260"
  uid: 8388bf3c-7154-487e-a202-3547870c3ff9
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T07:05:21Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:21Z"
  name: leader-token
  namespace: kube-system
  resourceVersion: "245"
  uid: 2cfce9e6-b2da-4673-85a9-54a748b77729
type: Opaque
---
apiVersion: v1
data:
  antrea-agent.conf: "featureGates: {Multicluster: true}\nmulticluster:\n  enableStretchedNetworkPolicy:
    true\n  enableGateway: true\n  "
  antrea-controller.conf: |
    featureGates: {Multicluster: true}
    multicluster:
      enableStretchedNetworkPolicy: true
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T07:05:21Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:21Z"
  name: antrea-config
  namespace: kube-system
  resourceVersion: "243"
  uid: 5e9d1222-a485-421f-9ddd-95cc995b7d70
---
apiVersion: v1
data:
  ca.crt: |
    -----BEGIN CERTIFICATE-----
    MIIDpDCCAoygAwIBAgIIWIHEzmFQbNEwDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTIzMB4XDTI2
    MTIyOTA2MDUyMloXDTI3MTIyOTA2MDUyMlowLzEtMCsGA1UEAwwkYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZUAxNzk4NTI3OTI0MIIBIjANBgkqhkiG9w0BAQEFAAOC
    AQ8AMIIBCgKCAQEAtuUh3REv2etjNbySznIx4RjwA3kLaiVfP3Se45UKmFikKTny
    Gjyp+Pp9H5yV8RN2CoZYwnrLOVbjs/MJP0xNNjFyNpePcjU7PS9DB0yMGNTPbjBS
    xwGqxTkhtafNz73PgtZ9u5P0SvTOiBFB3o1wyyUK5yj9E6gIX5slWGyChkWr0cnH
    +68tgAsUkdudkMfPhTcTHlff1cpIOzi0itQpdkwjrdNcGR0UN8GC/uwEThg3I+00
    X5m6bXUQm85nq/xjQelIMt7WNi457UBnfg3oTndXRQhlZoDfCI91pzJT6j3ZLH5/
    lMrZB79MqSHr6OEKU9sl0kkmN2e60BtVIq1cYwIDAQABo4HAMIG9MA4GA1UdDwEB
    /wQEAwIFoDATBgNVHSUEDDAKBggrBgEFBQcDATAMBgNVHRMBAf8EAjAAMB8GA1Ud
    IwQYMBaAFKIlAoh16dDSe9XfVvPe1xr1bMC8MGcGA1UdEQRgMF6CGWFudHJlYS1t
    Yy13ZWJob29rLXNlcnZpY2WCKWFudHJlYS1tYy13ZWJob29rLXNlcnZpY2Uua3Vi
    ZS1zeXN0ZW0uc3ZjhwR/AAABhxAAAAAAAAAAAAAAAAAAAAABMA0GCSqGSIb3DQEB
    CwUAA4IBAQA6t8UwHc7i1lKzPr2PoI9Jd/x+EJc5Blf5i0LHp5CFuTdazpRCGStc
    5llPm+outD9d8QxG+1626xVKAxxa2ArfujQ+go+tBYXoHSyuVNqgz4WfWzUBoIj3
    JnIzCsXbG6n0mRtPCtutofElDk7VGAxp0qv5AZAfiOJYH5OKXRqU62OFsZBjWiYy
    b5uoOfOYK/ORavBlzyILe4BuPPAuVeg+WliOEmI7NSwwiIbLx7fujP/GEPgSHmCd
    DN97L0d7TTMj+rZvMpt8x+yoCsO8HmyM0eRdURh1dJZYFeNWCC1+HAn0ApwUSkM1
    b4OUnFkZhveKo5GJFKpFaExGhLL3EPdg
    -----END CERTIFICATE-----
    -----BEGIN CERTIFICATE-----
    MIIDKDCCAhCgAwIBAgIIItgrXKU0L60wDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTIzMB4XDTI2
    MTIyOTA2MDUyMloXDTI3MTIyOTA2MDUyMlowMjEwMC4GA1UEAwwnYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTIzMIIBIjANBgkqhkiG9w0BAQEF
    AAOCAQ8AMIIBCgKCAQEAuOHtvAR4D9cSHWQOcrt6OucrS5gwqLRopsLw6G952yaP
    k73k/HErPQTyvKT61vBc76QZnK3w9YG3zA1YrnY3pJ/lqlqF7zhY04WlQ9H3zd+b
    Pj+O0a635OP/XaBu5OqboTiSifBZ0ZCoxXvlsqBE1s9XnBq8BkOUXIkxRlZQMO3z
    lfl7if5OWycxT0vveZww7vEv1/KV42P+COPWnAGHLa4c91UJTWLle2Nn1VUIugUF
    sWL/zabOHY+vv8cwN4afrSi5xuDY6n26ywqy9sZVyZK0G3Bd4FmfpiwFwkBLDM34
    DQL9wCDwsd1SkH3pcAjgqZqlbNMR6/aWSg7R5yKKnwIDAQABo0IwQDAOBgNVHQ8B
    Af8EBAMCAqQwDwYDVR0TAQH/BAUwAwEB/zAdBgNVHQ4EFgQUoiUCiHXp0NJ71d9W
    897XGvVswLwwDQYJKoZIhvcNAQELBQADggEBAHgD6JyHyx3ODZ3RoPvfP/+rYmem
    b/qbFnkjN6E4fdwn9p1gEtYW1Btj1w/Ciw+4FMFe5+QNDREMfoNuI4ACQy1WOfUQ
    c75J5kj39bJsWIi16INtAIJo+PQGRa1A2TpoFUqverV9/LasPcE+KuqhiJ3dVX0t
    idrkduCbKxX111J48dZ0yX/iJjJLyyl9NB/MT75hjCy07yvItA/vU7HzoBcXvWYI
    h/mr9b04YWIxgJmxt9NQ8yAH94+R0aSA3hKVK3SmhX1k3Lb7t47pV60v6rQTmUqV
    mAbvWhOQG6UmZ0JgI86q+l2gX8ohe2jDnPmytynOyavF2HsAosbx3ZDYzPg=
    -----END CERTIFICATE-----
apiVersion: v1
data:
  controller_manager_config.yaml: |-
    enableStretchedNetworkPolicy: true
    endpointIPType: ClusterIP
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T07:05:21Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:21Z"
  name: antrea-mc-controller-config
  namespace: kube-system
  resourceVersion: "242"
  uid: 6a6d6ee7-22b6-4801-bb7c-deee7e6c8797
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:05:05Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T07:05:05Z"
  name: kube-system
  resourceVersion: "6"
  uid: 0f1bde1a-8363-4683-8b25-92317fe8673d
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:05:21Z"
  labels:
    kubernetes.io/metadata.name: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:21Z"
  name: shop
  resourceVersion: "240"
  uid: e48ffeb5-3702-4896-8aac-ae5daf30f1f6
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
  creationTimestamp: "2026-12-29T07:05:21Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:21Z"
  name: node
  resourceVersion: "244"
  uid: ed699d98-d240-43a4-ab62-b2b0a5349448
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
  creationTimestamp: "2026-12-29T07:05:21Z"
  name: antrea-mc-controller
  namespace: kube-system
  resourceVersion: "248"
  uid: 28029c72-5ba9-4b68-9dcc-e13f478d1a48
