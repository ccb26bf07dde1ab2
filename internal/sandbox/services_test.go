package sandbox_test

import (
	"testing"
)

func TestPubSub(t *testing.T) {
	t.Parallel()
	const sub, ofTopic = "/pubsub/v1/projects/demo/subscriptions/sub", `{"topic":"projects/demo/topics/top"}`
	c := startCorrupting(t)
	c.run(`
		PUT ` + sub + ` ` + ofTopic + ` => 404 NOT_FOUND
		PUT ` + topics + `/top {}
		PUT ` + sub + ` ` + ofTopic + ` => ackDeadlineSeconds=10; expirationPolicy.ttl=2678400s; pushConfig=map[]
		PATCH ` + sub + ` {"subscription":{"expirationPolicy":{},"retryPolicy":{"minimumBackoff":"1.5s"}},"updateMask":"expirationPolicy,retryPolicy"}
			=> expirationPolicy=map[]; retryPolicy=map[maximumBackoff:600s minimumBackoff:1.500s]
		PATCH ` + sub + ` {"subscription":{"filter":"a"},"updateMask":"filter"} => 400 INVALID_ARGUMENT
		POST ` + topics + `/top:publish {"messages":[{}]} => 400 INVALID_ARGUMENT
		POST ` + topics + `/top:publish {"messages":[{"data":"YQ=="},{"data":"Yg=="}]} => messageIds.#=2
		POST ` + sub + `:pull {"maxMessages":2} => receivedMessages.#=1; receivedMessages.0.ackId=1000000000000001
		POST ` + sub + `:pull {"maxMessages":2} => receivedMessages.0.message.data=Yg==
		POST ` + sub + `:pull {"maxMessages":2} => receivedMessages=
		POST ` + sub + `:acknowledge {"ackIds":["1000000000000001"]}
		POST ` + sub + `:modifyAckDeadline {"ackIds":["1000000000000001","1000000000000002"]}
		POST ` + sub + `:pull {"maxMessages":2} => receivedMessages.0.message.data=Yg==
		DELETE ` + topics + `/top
		GET ` + sub + ` => topic=_deleted-topic_`)
	c.wantResources("pubsub#subscription projects/demo/subscriptions/sub")
}
