# Rows of TestEveryType in internal/e2e/daytwo, which explains the keys.
Topic:
  object: pubsub#topic projects/*/topics/it*
  stack:
    it: {is: Topic, name: it_1, labels: {team: web}}
  created: {labels.team: web}
  updates:
    - {set: {labels: {env: prod}}, expect: {labels.env: prod}}
    - {set: {additional_settings: {message_retention_duration: 3600s}}, expect: {messageRetentionDuration: 3600s}}
  drift: ['PATCH @ {"topic": {"labels": {"provision-nonce": <labels.provision-nonce>}}, "updateMask": "labels"}']
  users:
    reader: {is: Subscription, links: [subscription_connected_to_topic it]}
  replacements:
    - {set: {name: it.too}, expect: {name: /it.too}}

Subscription:
  object: pubsub#subscription projects/*/subscriptions/it*
  stack:
    topic: &topic {is: Topic}
    it: {is: Subscription, name: it_1, ack_deadline_seconds: 20, links: [subscription_connected_to_topic topic]}
  created: {ackDeadlineSeconds: 20, topic: /topics/topic}
  updates:
    - {set: {ack_deadline_seconds: 0}, expect: {ackDeadlineSeconds: 10}}
    - {set: {push_config: {push_endpoint: 'https://example.com/in'}}, expect: {pushConfig.pushEndpoint: 'https://example.com/in'}}
    - {set: {additional_settings: {retry_policy: {minimum_backoff: 1.5s}}}, expect: {retryPolicy.minimumBackoff: 1.500s}}
  drift: ['PATCH @ {"subscription": {"ackDeadlineSeconds": 60}, "updateMask": "ackDeadlineSeconds"}']
  replacements:
    - {set: {additional_settings: {filter: 'attributes:urgent'}}, expect: {filter: 'attributes:urgent'}}

TopicPolicy:
  object: GET /pubsub/v1/projects/day-two/topics/topic:getIamPolicy
  stack:
    topic: *topic
    it: {is: TopicPolicy, policy: &viewer {bindings: [{role: roles/viewer, members: ['user:ann@example.com']}]}, links: [depends_on topic]}
  created: &viewed {bindings.#: 1, bindings.0.members: '["user:ann@example.com"]'}
  updates: &edited
    - {set: {policy: {bindings: [{role: roles/editor, members: ['user:ann@example.com']}]}}, expect: {bindings.#: 1, bindings.0.role: roles/editor}}
  drift: ['POST /pubsub/v1/projects/day-two/topics/topic:setIamPolicy {"policy": {"bindings": [{"role": "roles/owner", "members": ["allUsers"]}]}}']
  delete: DELETE /pubsub/v1/projects/day-two/topics/topic

SubscriptionPolicy:
  object: GET /pubsub/v1/projects/day-two/subscriptions/reader:getIamPolicy
  stack:
    topic: *topic
    reader: &reader {is: Subscription, links: [subscription_connected_to_topic topic]}
    it: {is: SubscriptionPolicy, policy: *viewer, links: [depends_on reader]}
  created: *viewed
  updates: *edited
  delete: none

TopicMessage:
  stack:
    topic: *topic
    it: &message {is: TopicMessage, messages: [{data: one}, {data: two}, {data: three}], links: [depends_on topic]}
  created: {messageIds.#: 3}
  updates:
    - {set: {messages: [{attributes: {only: this}}]}, expect: {messageIds.#: 1}, sends: [projects.topics.publish]}
  delete: none

PullRequest:
  stack:
    topic: *topic
    reader: *reader
    message: &sent {<<: *message, links: [depends_on topic, depends_on reader]}
    it: &pull {is: PullRequest, max_messages: 2, links: [depends_on reader, depends_on message]}
  created: {ack_ids.#: 2}
  updates:
    - {set: {max_messages: 1}, expect: {ack_ids.#: 1}, final: true}
  delete: none

Acknowledge:
  stack:
    topic: *topic
    reader: *reader
    message: *sent
    pull: *pull
    it: {is: Acknowledge, ack_ids: $pull.ack_ids, links: [depends_on reader]}
  created: {sub: reader, ack_ids.#: 2}
  updates:
    - {stack: {pull: {max_messages: 1}}, expect: {ack_ids.#: 1}, final: true}
  delete: none

LoggingSink:
  object: logging#sink it*
  stack:
    it: {is: LoggingSink, parent: folders/1, unique_writer_identity: true, log_sink: {name: it, destination: storage.googleapis.com/logs, filter: one}}
  created: {filter: one}
  updates:
    - {set: {log_sink: {filter: two, include_children: true}}, expect: {filter: two, includeChildren: true}}
    - {set: {unique_writer_identity: false, log_sink: {disabled: true}}, expect: {disabled: true}}
  drift: ['PATCH /logging/v2/folders/1/sinks/it?updateMask=filter&uniqueWriterIdentity=true {"filter": "other"}']
  delete: DELETE /logging/v2/folders/1/sinks/it
  replacements:
    - {set: {log_sink: {name: it-too}}, expect: {name: it-too}}

LoggingExclusion:
  object: logging#exclusion it*
  stack:
    it: {is: LoggingExclusion, log_exclusion: {name: it, filter: one}}
  created: {filter: one}
  updates:
    - {set: {log_exclusion: {filter: two, disabled: true}}, expect: {filter: two, disabled: true}}
  drift: ['PATCH /logging/v2/projects/day-two/exclusions/it?updateMask=filter {"filter": "other"}']
  delete: DELETE /logging/v2/projects/day-two/exclusions/it
  replacements:
    - {set: {parent: organizations/1}, expect: {filter: one}}

Logging.Projects.metrics:
  object: logging#metric it/*
  stack:
    it: {is: cloudify.nodes.gcp.Logging.Projects.metrics, log_metric: {name: it/errors, filter: one}}
  created: {filter: one}
  updates:
    - {set: {log_metric: {filter: two, description: Errors}}, expect: {filter: two}}
  drift: ['PUT /logging/v2/projects/day-two/metrics/it%2Ferrors {"name": "it/errors", "filter": "other", "description": <description>}']
  delete: DELETE /logging/v2/projects/day-two/metrics/it%2Ferrors
  replacements:
    - set: {log_metric: {value_extractor: EXTRACT(jsonPayload.ms), metric_descriptor: {metric_kind: DELTA, value_type: DISTRIBUTION}, bucket_options: {explicit_buckets: {bounds: [1]}}}}
      expect: {metricDescriptor.valueType: DISTRIBUTION}

StackDriverGroup:
  object: monitoring#group projects/*/groups/*
  stack:
    it: {is: StackDriverGroup, filter_name: one}
  created: {displayName: it, filter: one}
  updates:
    - {set: {display_name: Web, is_cluster: true}, expect: {displayName: Web, isCluster: true}}
  drift: ['PUT @ {"displayName": "it", "filter": "other"}']
  replacements:
    - {set: {project_id: day-three}, expect: {filter: one}}

StackDriverUpTimeCheckConfig:
  object: monitoring#uptimeCheckConfig projects/*/*/*
  stack:
    it:
      is: StackDriverUpTimeCheckConfig
      uptime_check_config: {display_name: it, timeout: 10s, http_check: {path: health}, monitored_resource: {type: uptime_url, labels: {host: example.com}}}
  created: {httpCheck.path: /health, timeout: 10s}
  updates:
    - {set: {uptime_check_config: {period: 300s, http_check: {path: ready}}}, expect: {period: 300s, httpCheck.path: /ready}}
    - {set: {uptime_check_config: {http_check: {mask_headers: true, headers: {token: abc}}}}, expect: {httpCheck.maskHeaders: true}}
  drift: ['PATCH @?updateMask=timeout {"timeout": "5s"}']
  replacements:
    - {set: {uptime_check_config: {monitored_resource: {labels: {host: example.org}}}}, expect: {monitoredResource.labels.host: example.org}}

StackDriverTimeSeries:
  stack:
    it:
      is: StackDriverTimeSeries
      time_series: {timeSeries: [{metric: {type: custom.googleapis.com/one}, points: &points [{interval: {endTime: '2026-01-01T00:00:00Z'}, value: {int64Value: 1}}]}]}
  updates:
    - {set: {time_series: {timeSeries: [{metric: {type: custom.googleapis.com/two}, points: *points}]}}, sends: [projects.timeSeries.create]}
  delete: none
