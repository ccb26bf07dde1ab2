release: two
tier: db-g1-small
nodes: 2
