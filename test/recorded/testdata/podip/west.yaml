apiVersion: multicluster.crd.antrea.io/v1alpha2
kind: ClusterSet
metadata:
  creationTimestamp: "2026-12-29T07:05:24Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:24Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:07:12Z"
  name: set
  namespace: kube-system
  resourceVersion: "301"
  uid: e542ae9d-462a-47c9-a8df-41e21cc4e7b3
spec:
  clusterID: west
  leaders:
  - clusterID: hub
    secret: leader-token
    server: https://127.0.0.1:32801
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: hub
    conditions:
    - lastTransitionTime: "2026-12-29T07:06:43Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T07:06:43Z"
      message: This leader cluster is the leader for local cluster
      status: "True"
      type: IsLeader
  conditions:
  - lastTransitionTime: "2026-12-29T07:07:12Z"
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
  creationTimestamp: "2026-12-29T07:05:56Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:56Z"
  name: node
  namespace: kube-system
  resourceVersion: "261"
  uid: 6ea0c4e0-56d5-4cf7-b29e-7ed356a2fa0d
serviceCIDR: 10.98.0.0/16
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  name: web
  namespace: shop
  resourceVersion: "277"
  uid: 21539235-a44d-47a1-9f8b-f029ee18d88e
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:00Z"
    message: The Service is exported successfully
    reason: Succeed
    status: "True"
    type: Valid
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
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 2
  labels:
    kubernetes.io/service-name: web
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:59Z"
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kubectl-patch
    operation: Update
    time: "2026-12-29T07:06:40Z"
  name: web
  namespace: shop
  resourceVersion: "288"
  uid: 8f733b58-33c2-4be5-a2e0-8edbbd47f92f
ports:
- name: ""
  port: 80
  protocol: TCP
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ClusterInfoImport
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
  namespace: kube-system
  resourceVersion: "287"
  uid: c1b99e8b-4663-42da-8f8c-d48ff3c6fb4d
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
  name: 1834cf0966b64b41
  resourceVersion: "262"
  uid: 216f4dcd-0f70-4559-9a62-b512e911f323
spec:
  id: 2
  label: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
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
  resourceVersion: "263"
  uid: b996bd5f-dddc-4eff-90a3-5d9435bf9367
spec:
  id: 3
  label: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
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
  resourceVersion: "259"
  uid: e2c26b3e-6823-4f32-8c82-c13ecff4c949
spec:
  id: 1
  label: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: crd.antrea.io/v1beta1
kind: ClusterNetworkPolicy
metadata:
  annotations:
    multicluster.antrea.io/imported-acnp: "true"
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: antrea-mc-lockdown
  resourceVersion: "278"
  uid: 70dc7d4b-4b01-4d5f-bd37-c9ec86f9c0af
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
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.x-k8s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: pay
  namespace: shop
  resourceVersion: "276"
  uid: c1497d37-3c49-42aa-bd01-32eb6e5ec205
spec:
  ips:
  - 10.98.133.126
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 2
  managedFields:
  - apiVersion: multicluster.x-k8s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: web
  namespace: shop
  resourceVersion: "272"
  uid: e3503624-a633-441a-9a33-afc57f78e2b4
spec:
  ips:
  - 10.98.116.253
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: crd.antrea.io/v1beta1
kind: Tier
metadata:
  creationTimestamp: "2026-12-29T07:05:24Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:24Z"
  name: securityops
  resourceVersion: "244"
  uid: 82be7d93-9d25-4fab-bdc3-e5fd5b18f455
spec:
  priority: 100
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-29T07:06:00Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "275"
  uid: 70b2d328-1f24-44b9-bf68-a803a13834a8
spec:
  clusterIP: 10.98.133.126
  clusterIPs:
  - 10.98.133.126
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
  creationTimestamp: "2026-12-29T07:05:59Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "266"
  uid: e9bf28aa-f76e-440e-9508-0d7601dae431
spec:
  clusterIP: 10.98.116.253
  clusterIPs:
  - 10.98.116.253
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
  creationTimestamp: "2026-12-29T07:05:59Z"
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
  resourceVersion: "269"
  uid: 2732abdc-223d-4e00-9314-0a091bf7809b
spec:
  clusterIP: 10.98.186.47
  clusterIPs:
  - 10.98.186.47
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
  creationTimestamp: "2026-12-29T07:06:01Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:04Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "282"
  uid: 7335cda6-c439-4610-a09d-b7f0660766a8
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
  creationTimestamp: "2026-12-29T07:06:00Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:40Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "291"
  uid: fa8aa31a-3b73-4786-a3fc-7ecfa8af29a6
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
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-29T07:06:41Z"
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
    time: "2026-12-29T07:06:41Z"
  name: antrea-mc-controller-2
  namespace: kube-system
  resourceVersion: "295"
  uid: 2b03053f-9ee3-4608-a5aa-aa11c369a0f2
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
  resourceVersion: "264"
  uid: a0fc5734-cd6f-4d2f-bbc5-d03c0b7a9a46
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T07:05:24Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:24Z"
  name: leader-token
  namespace: kube-system
  resourceVersion: "248"
  uid: aca4732e-a3bd-477e-9cdc-35585361e643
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
  antrea-controller.conf: |
    featureGates: {Multicluster: true}
    multicluster:
      enableStretchedNetworkPolicy: true
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T07:05:24Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:24Z"
  name: antrea-config
  namespace: kube-system
  resourceVersion: "246"
  uid: 649829fb-8300-4cb2-876a-d5d378d9244d
---
apiVersion: v1
data:
  ca.crt: |
    -----BEGIN CERTIFICATE-----
    MIIDpDCCAoygAwIBAgIIGDm2ZiMdjt0wDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI4MDAyMB4XDTI2
    MTIyOTA2MDY0MloXDTI3MTIyOTA2MDY0MlowLzEtMCsGA1UEAwwkYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZUAxNzk4NTI4MDAyMIIBIjANBgkqhkiG9w0BAQEFAAOC
    AQ8AMIIBCgKCAQEAs0sCvUitnyfEI6kyuUwnkbplJCr+Qzr1ZoBnM8S7AqpbLhsp
    3KsCfb5M7xQwxH+FyyR6C7IRjryoFICEpJ8prpqPbZbXYFuT6iYBVSSgAb37DQga
    n432/2L0yOcTfIir4hkJrnYk+9akAzvIQadcl2a26TRQQBYO15T21cSQCLtJDDpT
    F2Qtt5o9B1NvwiY3oOkraj7jpaDkTEorMY2sy1arrBKueaJbPStdPoSnUXjx/lQ9
    xG4IwUSZszSJuo0sSSVPMjV5vSx8Sun33mwvRGDD2csIEROILC3M51am2Dvmbel8
    rABFqcs9ifrAlxBzodrHo3N2CnizAO1iDYGkfwIDAQABo4HAMIG9MA4GA1UdDwEB
    /wQEAwIFoDATBgNVHSUEDDAKBggrBgEFBQcDATAMBgNVHRMBAf8EAjAAMB8GA1Ud
    IwQYMBaAFELoLxYUtnUKwn0OKycT3mGaFp4+MGcGA1UdEQRgMF6CGWFudHJlYS1t
    Yy13ZWJob29rLXNlcnZpY2WCKWFudHJlYS1tYy13ZWJob29rLXNlcnZpY2Uua3Vi
    ZS1zeXN0ZW0uc3ZjhwR/AAABhxAAAAAAAAAAAAAAAAAAAAABMA0GCSqGSIb3DQEB
    CwUAA4IBAQCKdDJLNuqWIyMJ8AQoC2nZmEKB6Pg6OuCCxbYcBrIb9gui80V6RvCW
    ZKkp8/sVKdfFg30qlx6OkTuQ06ZyH7pUfgPXdsP13JfhEcNKJnPKzrJDd4HVRUJJ
    n3OG/q5obugf7NFYPDNzTOTG3DBRwwY5uB6Uv8fgBnx6ShdTG65mD0RU+zF2tMbY
    vrmYHRite367OtQp3ILiITbZRK94e7UPMf30lKaH4uykzlmtAU5RrH3tZfL2s8cl
    uw2lBaeAW8eqcH9HSInAdzx4E2ovPHDbl5gh/hWiJtdrVpnRQDmtlQFwhRPJRKZI
    DBQAbssXLvox6ZAVuGVI4n3v88u5AObn
    -----END CERTIFICATE-----
    -----BEGIN CERTIFICATE-----
    MIIDKDCCAhCgAwIBAgIIUMn14yCotm8wDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI4MDAyMB4XDTI2
    MTIyOTA2MDY0MloXDTI3MTIyOTA2MDY0MlowMjEwMC4GA1UEAwwnYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI4MDAyMIIBIjANBgkqhkiG9w0BAQEF
    AAOCAQ8AMIIBCgKCAQEAvJya99PDuI4vCg22r4K2EYoDfCehFuwyU8CX/5j6ymIk
    pOgYC8fnkz0/yOChBare1n87PghcJoGCs/dPDPtn+pL1RhDX6RTSfhvXg4X9HMgi
    YhKq3m20b4XsxUplQQuuM/oTkGwbgMXVEMestK+r0X8gGYvdI9qGVxqxofIhPgMW
    advHtcBi5HFa6WdygKhY9nYQNeFI4atYSv1afE2942l99/JzZjNy/9Eow7amjLii
    tYuI+jIbFMpRFmaeCm1Lhxp910nVH/jFfTk81NSS9pN5CGE+REbe0dJzI4yEcTC9
    DY3LkjfaS1MC0teX+a3fJZTK6QOTGhkoDWOrhCJMwQIDAQABo0IwQDAOBgNVHQ8B
    Af8EBAMCAqQwDwYDVR0TAQH/BAUwAwEB/zAdBgNVHQ4EFgQUQugvFhS2dQrCfQ4r
    JxPeYZoWnj4wDQYJKoZIhvcNAQELBQADggEBAAhsZMF70JBT8FVTUApWtSNVYbLT
    WooA029yK161pzeRXwcIlfDr/Flosn3smXD7e3Yb4bR3I6C5GxqyFvDiVgZ1GPTh
    iSJZ9jYrmYbiiuIj7RZ8Nh9q5qargso+2YsycDw/wynG+LLaFomVDwJdPinvWekm
    c5quKo9sRmuYKYp33kIcFi5VNxFCFmAPdGCOJ2ZtR70WPr8xV0eCH/nQ1dg2wn+B
    0P6GVma19QXhUynuqd7vEIvzhThtD4QecoHMWPL14VyF9jcKBzQqwjCDqnVE/Lj2
    mScREZ9aV2KvXpKuF+jGM7w476f5j+bjCmFe8F7IO4me5nwIvsjNu+x3Tqg=
    -----END CERTIFICATE-----
apiVersion: v1
data:
  controller_manager_config.yaml: |-
    enableStretchedNetworkPolicy: true
    endpointIPType: PodIP
    podCIDRs: [172.17.0.0/16]
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T07:05:24Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:24Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:40Z"
  name: antrea-mc-controller-config
  namespace: kube-system
  resourceVersion: "289"
  uid: b134a186-0438-468c-b839-4fefb9f43a22
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:04:41Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T07:04:41Z"
  name: kube-system
  resourceVersion: "8"
  uid: e6539ce1-57ed-431a-84c9-2b2ebce4f488
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:05:24Z"
  labels:
    kubernetes.io/metadata.name: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:24Z"
  name: shop
  resourceVersion: "243"
  uid: bf9eab5d-fc40-40b2-acc9-a44875ecfa0d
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
  creationTimestamp: "2026-12-29T07:05:24Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:24Z"
  name: node
  resourceVersion: "247"
  uid: 32f8d237-40a8-474a-9abf-a8cd64016fcc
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
  creationTimestamp: "2026-12-29T07:05:24Z"
  name: antrea-mc-controller
  namespace: kube-system
  resourceVersion: "251"
  uid: b15803b0-a853-4909-ab19-2045324027ef
