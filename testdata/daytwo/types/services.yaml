# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
Resource:
  object: redis#instance projects/*/locations/*/instances/it*
  stack:
    it: {is: Resource, kind: redis/instances, name: it, replace_on_change: [name], body: {tier: BASIC, memory_size_gb: 1}}
  created: {memorySizeGb: 1}
  updates:
    - {set: {body: {memory_size_gb: 2, labels: {team: a}}}, expect: {memorySizeGb: 2, labels.team: a}, sends: [projects.locations.instances.patch]}
  drift: ['PATCH @?updateMask=memorySizeGb {"memorySizeGb": 5}']
  replacements:
    - {set: {name: it-too}, expect: {name: /it-too}}
