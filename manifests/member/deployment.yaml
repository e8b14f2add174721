apiVersion: apps/v1
kind: Deployment
metadata:
  name: mcgc-member
  namespace: mcgc-system
  labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
  template:
    metadata:
      labels: {app.kubernetes.io/name: mcgc, app.kubernetes.io/component: member}
    spec:
      serviceAccountName: mcgc-member
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: mcgc
          image: mcgc
          # Not in args, so that it outlasts an overlay that replaces them.
          command: [/mcgc, --state-namespace=$(POD_NAMESPACE)]
          env:
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          args:
            - --role=member
            - --leader-elect
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: health, containerPort: 8081}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
          resources:
            requests: {cpu: 20m, memory: 96Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
