# Parked exports in format version 1. Every later mcgc must read this file: never regenerate it.
apiVersion: v1
binaryData:
  exports.json.gz: H4sIAAAAAAAA/8RUUWvbMBD+L/dsO7K7ZI2gDyMdLGyMsvapXR5k+7KKxJKQLkuy4P8+znZdrw2FBdpCHiLdd/r0fd/JdwcwqkKQgCpQPFmmRaamOYry7EMx/ggRrFWO6wDyAMFufIGz9SYQ+vll1wNRV/iqTQkSvjF+XqIhTXuoIwgOC24vnjeujrV0lP1aHsBYX6m1/oNlAwUJJsjVJkdvkDAk2o4qJFUqUgnLuQj31v3cCJFNnC2lcu5iiznUNZ8d6Asqz7yZyCaxSGOR3qSpHI+lELcQgVN+heUneoLIpBDyrEHgzmmPgQGpEB1ACNn8bqGO/nW1U67N0p5g6EOdu+sIlto0VvgA8g48tljcOespUYY8Kvajh8HixQiKwenHEb8U4VbtGcGUh37jCiSk0ywRSZakUDMP+t+6wNn88gfXRDKdJCIRo3TCN1891xMNfepWwamCtzjfOOwDYQXvFByPUbzFPEZTOqsNhRPy+zzobQvfWwoeyeHWg3BmfYWkHzXw1Td5QGrzVGXpMQRsV9oNojsXTa7M2FY7d+6JHLT7IM9FBM5bsoXlp3kzu4J6US8eEx86YIbazRHV75pzN8AnpHzdd/5XxsoYS4q0NQ0X7lTl1pgUthrZrUH/euOwenrvl5PpH3djSfv3ujv9lPF4s2/x4m8AAAD//yKtqkjjBgAA
data:
  clusterID: east
  expires: "2100-01-01T00:00:00Z"
  namespace: antrea-multicluster
  version: "1"
kind: ConfigMap
metadata:
  generateName: mcgc-parked-
  labels:
    mcgc/parked-from: antrea-multicluster
  name: mcgc-parked-x7k2p
  namespace: mcgc-system
