repo:
  namespace: muntin
  api: v2.0
