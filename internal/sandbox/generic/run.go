package generic

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

const runService = "run/v2.GoogleCloudRunV2Service"

func init() {
	conducts[runService] = conduct{
		ids:      lazy.Compile(`^([a-z]([-a-z0-9]{0,47}[a-z0-9])?|\d{19})$`), // The latter is of the sandbox's own choice.
		required: []string{"template"}, prepare: prepareRunService, apply: applyRunService,
	}
	methods["run.revisions.get"] = (*call).get
	methods["run.revisions.list"] = (*call).list
}

var runDefaults = parse(`{
	"ingress": "INGRESS_TRAFFIC_ALL", "traffic": [{"type": "TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST", "percent": 100}],
	"template": {"timeout": "300s", "maxInstanceRequestConcurrency": 80}}`)

func prepareRunService(c *call, key string, body, old object) error {
	body.Fill(runDefaults)
	template, user := body.Obj("template"), core.User(c.Project())
	template.Fill(object{"serviceAccount": defaultAccount(c.Project())})
	completeContainers(template.Objects("containers"))
	body.Merge(object{"creator": user, "lastModifier": user, "launchStage": "GA", "terminalCondition": nil})
	body.CopyFrom(old, "observedGeneration")
	body["terminalCondition"] = object{"type": "Ready", "state": "CONDITION_RECONCILING"}
	percent := 0
	for _, target := range body.Objects("traffic") {
		percent += target.Int("percent")
	}
	if err := cmp.Or(
		body.Check(percent == 100, "traffic", "The percentages must add up to 100."), core.CheckLabels(body.Obj("labels")),
		body.Check(len(body.Str("description")) <= 512, "description", "Must be at most 512 characters."),
	); err != nil {
		return err
	}
	if account := template.Str("serviceAccount"); account != old.Str("template.serviceAccount") && AccountLags(c.Cloud, account) {
		return denied("Permission 'iam.serviceaccounts.actAs' denied on service account %s (or it may not exist).", account)
	}
	unchanged := core.Equal(template, old["template"]) && !c.flag("forceNewRevision")
	if unchanged && (old["latestReadyRevision"] == old["latestCreatedRevision"] || template.Has("revision")) {
		return nil
	}
	id := cmp.Or(template.Str("revision"), fmt.Sprintf("%s-%05d-%s", idOf(key), len(c.Paths(keyBelow+key))+1, core.NewUUID()[:3]))
	revision := template.Clone()
	revision["service"] = idOf(key)
	revisionKey, err := c.addChild(key, "revisions", id, revision)
	body["latestCreatedRevision"] = nameOf(revisionKey)
	return err
}

func completeContainers(containers []object) {
	for _, container := range containers {
		container.Fill(object{"resources": object{"cpuIdle": !container.Has("resources"), "limits": object{"cpu": "1000m", "memory": "512Mi"}}})
		if !container.Bool("resources.cpuIdle") {
			delete(container.Obj("resources"), "cpuIdle")
		}
		if len(containers) == 1 {
			container.Fill(object{"ports": []any{object{}}})
		}
		for _, port := range container.Objects("ports") {
			port.Fill(object{"name": "http1", "containerPort": 8080})
			if !container.Has("startupProbe") {
				container["startupProbe"] = object{"timeoutSeconds": 240, "periodSeconds": 240, "failureThreshold": 1, "tcpSocket": object{"port": port["containerPort"]}}
			}
		}
	}
}

// applyRunService keeps a service whose revision fails. The last one that was ready goes on serving.
func applyRunService(s service, w *core.Work) error {
	if err := s.apply(w, runService); err != nil || w.Verb == verbDelete {
		return err
	}
	var failure error
	s.rewrite(w.Target, func(body object) {
		outcome := object{"state": "CONDITION_SUCCEEDED", "lastTransitionTime": timestamp(time.Now())}
		condition := func(typ string) object {
			typed := outcome.Clone()
			typed["type"] = typ
			return typed
		}
		if reason, message := s.revisionFault(w.Target, body.Obj("template")); reason != "" && body["latestReadyRevision"] != body["latestCreatedRevision"] {
			outcome.Merge(object{"state": "CONDITION_FAILED", "reason": reason, "message": message})
			failure = failedPrecondition("Revision '%s' is not ready and cannot serve traffic. %s", idOf(body.Str("latestCreatedRevision")), message)
		} else {
			uri := "https://" + idOf(w.Target) + "-" + core.ProjectNumber(projectOf(w.Target)) + "." + idOf(parentOf(w.Target)) + ".run.app"
			body.Merge(object{"latestReadyRevision": body["latestCreatedRevision"], "trafficStatuses": body["traffic"], "uri": uri, "urls": []any{uri}})
		}
		body["observedGeneration"], body["terminalCondition"] = body["generation"], condition("Ready")
		body["conditions"] = []any{condition("RoutesReady"), condition("ConfigurationsReady")}
		if revision := keyPrefix + "run/" + body.Str("latestCreatedRevision"); s.Lookup(revision) != nil {
			s.rewrite(revision, func(body object) { body["conditions"] = []any{condition("Ready")} })
		}
	})
	return failure
}

// revisionFault tells why a template cannot run, if it cannot.
func (s service) revisionFault(key string, template object) (reason, message string) {
	var references []object
	for _, container := range template.Objects("containers") {
		if strings.Contains(container.Str("image"), "missing") {
			return "CONTAINER_MISSING", "Image '" + container.Str("image") + "' not found."
		}
		for _, variable := range container.Objects("env") {
			references = append(references, variable.Obj("valueSource.secretKeyRef"))
		}
	}
	for _, volume := range template.Objects("volumes") {
		references = append(references, volume.Obj("secret"))
		for _, item := range volume.Objects("secret.items") {
			references = append(references, object{"secret": volume.Get("secret.secret"), "version": item["version"]})
		}
	}
	for _, reference := range slices.DeleteFunc(references, func(o object) bool { return o == nil }) {
		project, account := projectOf(key), template.Str("serviceAccount")
		if parts := strings.Split(reference.Str("secret"), "/"); len(parts) == 4 {
			project = s.projectID(parts[1])
		}
		secret, version := keyPrefix+"secretmanager/projects/"+project+"/secrets/"+idOf(reference.Str("secret")), cmp.Or(reference.Str("version"), "latest")
		switch name := numbered(secret) + "/versions/" + version; {
		case s.read(s.findVersion(secret, version))["state"] != enabled:
			return "SECRETS_ACCESS_CHECK_FAILED", "Secret " + name + " was not found, or is not enabled."
		case !s.canAccess(secret, "serviceAccount:"+account):
			return "SECRETS_ACCESS_CHECK_FAILED", "Permission denied on secret: " + name + " for Revision service account " + account + ". It needs roles/secretmanager.secretAccessor."
		}
	}
	return "", ""
}

func (s service) canAccess(secret, member string) bool {
	reads := func(role string) bool {
		custom := s.read(roleKey(role))
		return slices.Contains([]string{"roles/owner", "roles/secretmanager.admin", "roles/secretmanager.secretAccessor"}, role) ||
			!custom.Bool("deleted") && slices.Contains(custom.Strings("includedPermissions"), "secretmanager.versions.access")
	}
	project := projectOf(secret)
	return grants(s.policyAt(secret, nil), member, reads) || grants(s.policyAt(projectKey(project), projectBindings(project)), member, reads)
}
