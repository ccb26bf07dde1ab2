//go:build linux

package reliability

import (
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

// services is the random stack of the types beyond Compute Engine and Cloud DNS.
var services = &randomStack{
	knobs: map[string][]any{
		"account": {"a", "b"}, "role": {"a", "b"}, "members": {"user:ann@example.com", "user:bob@example.com", "user:theirs@example.com"}, "twice": either,
		"bucket": {"a", "b"}, "page": {"a", "b", ""}, "secret": {"a", "b"}, "value": {"first-value", "second-value"}, "key": {"a", "b", ""},
		"service": {"a", "b"}, "public": either, "release": {"one", "two"}, "topic": {"a", "b"}, "deadline": {10, 30},
		"tier": {"db-f1-micro", "db-g1-small"}, "user": {"a", "b", ""}, "pool": {"a", "b", ""}, "nodes": {1, 2},
		"monitored": either, "abac": either, "enforced": either, "sink": {"a", "b"}, "watched": either,
	},
	text: parseStack(`
{{- $labels := f "labels: {release: %s}" .release }}{{ $policy := f "policy: {bindings: [{role: roles/viewer, members: ['%s']}]}" .members }}
{{- node "project" "project" (f "project_id: crash-annex, name: Annex-%s" .release) }}
{{- node "apis" "ProjectService" "services: [run]" }}
{{- node "account" "ServiceAccount" (f "name: account-%s, display_name: %s" .account .release) }}
{{- node "role" "IAM.Role" (f "name: role_%s, permissions: [storage.objects.get], title: %s" .role .release) }}
{{- node "grant_role" "IAMMember" "role: {get_attribute: [role, name]}" "grants_to account" }}
{{- node "grant_all" "PolicyBinding" $policy }}
{{- if .twice }}{{ node "grant_again" "IAMMember" "role: roles/viewer, members: ['user:ann@example.com']" }}{{ end }}
{{- node "bucket" "Bucket" (f "name: bucket-%s, %s" .bucket $labels) }}
{{- if .page }}{{ node "page" "BucketObject" (f "name: page-%s, content: %s" .page .release) "depends_on bucket" }}{{ end }}
{{- node "secret" "Secret" (f "name: secret-%s, value: %s" .secret .value) }}
{{- node "grant_secret" "IAMMember" "role: roles/secretmanager.secretAccessor" "grants_to account" "grants_on secret" }}
{{- node "service" "CloudRunService" (f "name: service-%s, image: example/%s, public: %t" .service .release .public) "runs_as account" "uses_secret secret" }}
{{- if .key }}{{ node "key" "KMSKey" (f "name: key-%s, deletion_policy: delete, %s" .key $labels) }}{{ end }}
{{- node "access" "PrivateServiceAccess" "name: access, range: 10.90.0.0/16" }}
{{- node "sql" "SQLInstance" (f "name: sql, database_version: MYSQL_8_4, tier: %s" .tier) "depends_on access" }}
{{- node "database" "SQLDatabase" "name: database" "depends_on sql" }}
{{- if .user }}{{ node "user" "SQLUser" (f "name: user-%s, password: %s" .user .value) "depends_on sql" }}{{ end }}
{{- node "cluster" "KubernetesCluster" (f "name: cluster, %s" $labels) }}
{{- if .pool }}{{ node "pool" "KubernetesNodePool" (f "name: pool-%s, additional_settings: {initial_node_count: %d}" .pool .nodes) "depends_on cluster" }}{{ end }}
{{- $monitoring := "none" }}{{ if .monitored }}{{ $monitoring = "monitoring.googleapis.com" }}{{ end }}
{{- node "cluster_monitoring" "KubernetesClusterMonitoring" (f "monitoring_service: %s" $monitoring) "depends_on cluster" }}
{{- node "cluster_abac" "KubernetesClusterlegacyAbac" (f "enabled: %t" .abac) "depends_on cluster" }}
{{- node "cluster_policy" "KubernetesClusterNetworkPolicy" (f "network_policy_config: {enabled: %t}" .enforced) "depends_on cluster" }}
{{- node "search" "Gcp" "zones: [us-east1-b]" "depends_on cluster" }}
{{- node "topic" "Topic" (f "name: topic-%s, %s" .topic $labels) }}
{{- node "subscription" "Subscription" (f "name: subscription, ack_deadline_seconds: %d" .deadline) "subscription_connected_to_topic topic" }}
{{- node "grant_topic" "TopicPolicy" $policy "depends_on topic" }}
{{- node "grant_subscription" "SubscriptionPolicy" $policy "depends_on subscription" }}
{{- node "message" "TopicMessage" (f "messages: [{data: %s}]" .release) "depends_on topic" }}
{{- node "pull" "PullRequest" "subscription: shared" }}
{{- node "acknowledge" "Acknowledge" "subscription: shared, ack_ids: {get_attribute: [pull, ack_ids]}" }}
{{- node "sink" "LoggingSink" (f "log_sink: {name: sink-%s, destination: storage.googleapis.com/logs, filter: %s}" .sink .release) }}
{{- node "exclusion" "LoggingExclusion" (f "log_exclusion: {name: exclusion, filter: %s}" .release) }}
{{- node "metric" "Logging.Projects.metrics" (f "log_metric: {name: metric, filter: %s}" .release) }}
{{- if .watched }}
{{- node "group" "StackDriverGroup" (f "filter_name: %s" .release) }}
{{- node "check" "StackDriverUpTimeCheckConfig" (f "uptime_check_config: {displayName: %s, timeout: 10s, tcpCheck: {port: 22}}" .release) }}
{{- end }}
{{- $point := f "{interval: {endTime: '2026-01-01T00:%02d:00Z'}, value: {int64Value: 1}}" .edits }}
{{- node "points" "StackDriverTimeSeries" (f "time_series: {timeSeries: [{metric: {type: custom.googleapis.com/edits, labels: {by: {get_attribute: [SELF, node_instance_id]}}}, points: [%s]}]}" $point) }}`),
	takeable: map[string]func(name string) string{
		"account": func(name string) string { return node(name, "ServiceAccount", "name: "+name) },
		"bucket":  func(name string) string { return node(name, "Bucket", "name: "+name) },
		"secret":  func(name string) string { return node(name, "Secret", "value: their-value, name: "+name) },
		"topic":   func(name string) string { return node(name, "Topic", "name: "+name) },
	},
	replaceable: words("account role bucket secret service sql cluster topic"),
	furnish:     furnishServices, uncovered: uncoveredInServices,
}

// furnishServices makes a grant that the stack may want too, and a subscription with a backlog.
func furnishServices(s *site) {
	const pubsub = "/pubsub/v1/projects/crash-test"
	s.API(http.MethodPost, projectResource+":setIamPolicy", `{"policy": {"bindings": [{"role": "roles/viewer", "members": ["user:theirs@example.com"]}]}}`)
	s.API(http.MethodPut, pubsub+"/topics/shared", "{}")
	s.API(http.MethodPut, pubsub+"/subscriptions/shared", `{"topic": "projects/crash-test/topics/shared"}`)
	s.API(http.MethodPost, pubsub+"/topics/shared:publish", e2e.Object{"messages": slices.Repeat([]e2e.Object{{"data": "aGk="}}, 20)})
}

// senders gives the starts of the names of the nodes that may call a path. The first pattern that fits counts.
var senders = [][2]string{
	{"/services/.*:setIamPolicy", "service"}, {":setIamPolicy", "grant"}, {":enable", "apis"}, {"^/cloudresourcemanager", "project"},
	{"/serviceAccounts", "account"}, {"/roles", "role"}, {"/o(/|$)", "page"}, {"^/storage", "bucket"}, {"/secrets", "secret"}, {"^/run", "service"},
	{"^/cloudkms", "key"}, {"^/(servicenetworking|compute)", "access"}, {"/databases", "database"}, {"/users", "user"}, {"^/sqladmin", "sql"},
	{"/nodePools", "pool"}, {"/clusters", "cluster"}, {":publish", "message"}, {":pull", "pull"}, {":acknowledge", "acknowledge"},
	{"/topics", "topic"}, {"/subscriptions", "subscription"}, {"/sinks", "sink"}, {"/exclusions", "exclusion"}, {"/metrics", "metric"},
	{"/groups", "group"}, {"/uptimeCheckConfigs", "check"}, {"/timeSeries", "points"},
}

var holdsData = words("project bucket page secret key sql database cluster subscription metric")

func uncoveredInServices(m *mutation, plan []e2e.Change, _ map[string]string) string {
	called := m.request.URL.Path
	at := slices.IndexFunc(senders, func(sender [2]string) bool { return regexp.MustCompile(sender[0]).MatchString(called) })
	deletes := m.request.Method == http.MethodDelete || strings.HasSuffix(called, ":destroy")
	if at >= 0 && slices.ContainsFunc(plan, func(change e2e.Change) bool {
		removes := (change.Verb == "delete" || change.Verb == "replace") && (change.LosesData || !slices.Contains(holdsData, change.Node))
		return strings.HasPrefix(change.Node, senders[at][1]) && (removes || !deletes)
	}) {
		return ""
	}
	return m.request.Method + " " + called
}
