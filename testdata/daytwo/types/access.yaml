# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
project:
  object: GET /cloudresourcemanager/v3/projects/day-two-annex
  stack:
    it: {is: project, project_id: day-two-annex, name: The annex, parent: {type: folder, id: '1'}}
  created: {displayName: The annex, parent: folders/1, state: ACTIVE}
  updates:
    - {set: {name: The wing}, expect: {displayName: The wing}}
    - {set: {parent: {id: '2'}}, expect: {parent: folders/2}, sends: [projects.move]}
  drift: ['PATCH /cloudresourcemanager/v3/projects/day-two-annex?updateMask=displayName {"displayName": "By hand"}']
  delete: DELETE /cloudresourcemanager/v3/projects/day-two-annex

ProjectService:
  object: GET /serviceusage/v1/projects/day-two/services/run.googleapis.com
  stack:
    it: {is: ProjectService, services: [run]}
  created: {state: ENABLED}
  updates:
    - {set: {services: [run.googleapis.com, pubsub]}, expect: {state: ENABLED}, sends: [services.enable]}
  drift: ['POST /serviceusage/v1/projects/day-two/services/run.googleapis.com:disable {}']
  delete: none

ServiceAccount:
  object: iam#serviceAccount projects/*/*/it-*
  stack:
    it: {is: ServiceAccount, name: it-runs, display_name: First}
  created: {displayName: First}
  updates:
    - {set: {display_name: Second}, expect: {displayName: Second}}
    - {set: {description: Runs it}, expect: {displayName: Second}}
  drift: ['PATCH @ {"serviceAccount": {"displayName": "By hand"}, "updateMask": "displayName"}']
  users:
    grant: {is: IAMMember, role: roles/viewer, links: [grants_to it]}
    vm: {is: Instance, image_id: debian-cloud/debian-12, links: [runs_as it]}
  replacements:
    - {set: {name: it-too}, expect: {email: it-too@day-two.iam.gserviceaccount.com}}

IAM.Role:
  object: iam#role projects/*/roles/it_*
  stack:
    it: {is: cloudify.nodes.gcp.IAM.Role, name: it_reads, permissions: [storage.objects.list, storage.objects.get]}
  created: {title: it_reads, includedPermissions.#: 2}
  updates:
    - {set: {permissions: [storage.objects.get], stage: ga, title: Reader}, expect: {includedPermissions.#: 1, stage: GA, title: Reader}}
  drift: ['PATCH @?updateMask=includedPermissions {"includedPermissions": ["storage.objects.list", "storage.objects.get", "storage.objects.delete"]}']
  users:
    grant: {is: IAMMember, role: $it.name, members: ['user:ann@example.com']}
  replacements:
    - {set: {name: it_too}, expect: {name: /it_too}}

IAMMember:
  object: GET /storage/v1/b/files/iam?optionsRequestedPolicyVersion=3 bindings.role=roles/viewer
  stack:
    bucket: {is: Bucket, name: files}
    it: {is: IAMMember, role: roles/viewer, members: ['user:Ann@example.com'], links: [grants_on bucket]}
  created: {members.0: 'user:ann@example.com'}
  updates:
    - {set: {members: ['group:ops@example.com']}, expect: {members: '["group:ops@example.com"]'}}
    - {set: {condition: {title: never, expression: 'false'}}, expect: {condition.title: never}}
  drift: ['PUT /storage/v1/b/files/iam {"bindings": [{"role": "roles/viewer", "members": ["user:zoe@example.com"]}]}']
  delete: DELETE /storage/v1/b/files

PolicyBinding:
  object: POST /cloudresourcemanager/v1/projects/day-two:getIamPolicy bindings.role=roles/viewer
  stack:
    it: {is: PolicyBinding, policy: {bindings: [{role: roles/viewer, members: ['user:ann@example.com']}]}}
  created: {members: '["user:ann@example.com"]'}
  updates:
    - {set: {policy: {bindings: [{role: roles/viewer, members: ['user:bob@example.com']}]}}, expect: {members: '["user:bob@example.com"]'}}
  drift: ['POST /cloudresourcemanager/v1/projects/day-two:setIamPolicy {"policy": {}}']
  delete: none

Secret:
  object: secretmanager#secret projects/*/secrets/it*
  stack:
    it: {is: Secret, name: it, value: first-value, labels: {team: web}}
  created: {labels.team: web}
  updates:
    - {set: {labels: {env: prod}}, expect: {labels.env: prod}, sends: [projects.secrets.patch]}
    - {set: {value: second-value}, sends: [projects.secrets.addVersion]}
  drift:
    - 'PATCH @?updateMask=labels {"labels": {"team": "db"}}'
    - 'POST @:addVersion {"payload": {"data": "b3RoZXI="}}'
  replacements:
    - {set: {name: it_too}, expect: {name: /it_too}}
    - {set: {additional_settings: {replication: {user_managed: {replicas: [{location: us-east1}]}}}}, expect: {replication.automatic: 'null'}}

KMSKey:
  object: GET /cloudkms/v1/projects/day-two/locations/us-central1/keyRings/default/cryptoKeys/it
  stack:
    it: {is: KMSKey, labels: {team: web}}
  created: {purpose: ENCRYPT_DECRYPT, labels.team: web, primary.state: ENABLED}
  updates:
    - {set: {labels: {env: prod}}, expect: {labels.env: prod}}
    - {set: {rotation_days: 30}, expect: {rotationPeriod: 2592000s}}
  drift: ['PATCH /cloudkms/v1/projects/day-two/locations/us-central1/keyRings/default/cryptoKeys/it?updateMask=labels {"labels": {}}']
  delete: none
  replacements:
    - {set: {name: it-too}, object: cloudkms#cryptoKey */*/*/*/*/*/*/it-too, expect: {primary.state: ENABLED}}
  leaves: [cloudkms#keyRing, cloudkms#cryptoKey, cloudkms#cryptoKey]
