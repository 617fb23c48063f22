repo:
  namespace: undula
  api: v2.2
