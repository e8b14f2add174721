# A history in format version 1. Every later mcgc must read this file: never regenerate it.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: mcgc-history-b7k2xq4m-1
      namespace: mcgc-system
      labels: {mcgc/history-of: kube-system, mcgc/role: member}
      annotations: {mcgc/version: "1", mcgc/bytes: "245", mcgc/expires: "2100-01-01T00:00:00Z", mcgc/unsettled: "true"}
    data:
      parts: "2"
      results.json: '{"b7k2xq4m-1":{"fate":"overtaken"},"b7k2xq4m-2":{"fate":"written","successor":"0123456789abcdef"}}'
    binaryData:
      entries.json.gz: H4sIAAAAAAACA6WTUU/bMBDHv4rl5ya4GRpt3/aAEBISE0w8DPXhEl+pIbEz+1KGqnz3nZPQpluZECh5iP8+393//Mv9VhotFzI/e8p+/zqtkqmcSDIVspapU5WoL4ma/phmC6X4/cm7UJBxlvc1lkioWSrKJhB61iqscv7gqNrcoQ995CZm9Rhc44uYOaDfmAIDq0/Gxvq3vcKChQpDDX3c2tWDxCuw5BGSqkieMWe56TpvYu7NrtRZrNSUoypdaQjd7m3XwYWzUeU6AR5iJK1RlAgavVhDENaJm6HZy6p2nsTKeTG0KGJTJ30H+Uu0XDwUSe8=
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: mcgc-history-b7k2xq4m-1-part2
      namespace: mcgc-system
      labels: {mcgc/history-of: kube-system, mcgc/role: member}
      annotations: {mcgc/version: "1", mcgc/bytes: "245", mcgc/part-of: mcgc-history-b7k2xq4m-1}
    binaryData:
      entries.json.gz: O1EsuvwRC5KL7ZEZ/OO2QgINBDH8DZtHBjJy/jrVu4MJgLWOIN5TiJmrpiQzXFLa50+NOzGdOdTJ66R4Er5B2bYTGWos4tHh1OV33pyqdP41VWmsEE9y7vtt9yUXM9UuJ3JlsNTXq29XwGdumA8InDUmbTnp36xl72fN8Q0/e0OE9gO8odW1M5ZGwJ2PpPcgV8PLfvDZAXKzPXLjQjvorhviK+5+lD1yhoIArbnJgEEwXt1ABXhk/EjQ2gUUbiVi3CGMn+BubPq/5PVu3yYvO0reTEZwmjzggMbOYLcydWRonjFBWTqX7ZKfdvkHMbUI8oIEAAA=
  - apiVersion: v1
    kind: ConfigMap
    metadata:
      name: mcgc-history-p9d4wz6c-1
      namespace: mcgc-system
      labels: {mcgc/history-of: kube-system, mcgc/role: member, mcgc/policies: "true"}
      annotations: {mcgc/version: "1", mcgc/bytes: "294", mcgc/expires: "2100-01-02T00:00:00Z"}
    data:
      results.json: '{"p9d4wz6c-1":{"fate":"written","action":"deleted","time":"2040-03-02T12:00:00Z","expires":"2100-01-02T00:00:00Z"}}'
    binaryData:
      entries.json.gz: H4sIAAAAAAACA41QQU7DMBD8iuVzU5y2QiKcEHfggDiAODj20i6N7ci7aVWq/J11AhwByYfVzHhmZ1/OGr1udH/lN8ePS1fVeqEZAwi2MhtTmXVl6sd61Rgj71lY6xhTFB5j9ZayA8FcNxBDFjBAaGUQWY9PkGmWuuyXNnIGu8R0cahbYFuSMlAaikXzbRGBjynv+9ShQyDR7DGWDW9n/m7mHwp/EjbaadfZvAqu8hALPky1hrWMh581jK3blVv7KdnShN23BPkABQtAZLfFjndI6uufOlpSGNXUVQ2RsVO8g3itbqZQBdGDF8jyQqWsKAVIERR0VE6T2ndwrJvz/y7ye9sgKm/ZFrs/m48LTT24ou0zpox80k09juPrJzpdGmD2AQAA
