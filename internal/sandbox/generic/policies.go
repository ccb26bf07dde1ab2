package generic

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// keyPolicy lists every IAM policy. One is stored at it and its resource's path.
const keyPolicy = "policy:"

// IsPolicyMethod tells whether a method reads or writes an IAM policy.
func IsPolicyMethod(m *apispec.Method) bool {
	return m.Verb() == "getIamPolicy" || m.Verb() == "setIamPolicy"
}

func (c *call) policy() (any, error) {
	if c.api == "cloudresourcemanager" && c.plural == "projects" {
		project := cmp.Or(c.Project(), c.Params["resource"])
		if c.Mutation { // A read must leave the id free.
			c.ensureProject(project)
		}
		return ServePolicy(c.Cloud, c.Call, projectKey(project), projectBindings(project))
	}
	if c.api == "cloudresourcemanager" && (c.plural == "folders" || c.plural == "organizations") { // They exist from their first use.
		return ServePolicy(c.Cloud, c.Call, keyOf(c.Call, []string{c.plural, "*"}), nil)
	}
	if c.create == nil {
		return nil, core.Unimplemented(c.Method.ID)
	}
	r, err := c.existing()
	if err != nil {
		return nil, err
	}
	return ServePolicy(c.Cloud, c.Call, r.Path, nil)
}

// ServePolicy answers getIamPolicy or setIamPolicy for the resource at a path, which starts with those bindings.
func ServePolicy(cloud *core.Cloud, c *core.Call, path string, initial []any) (any, error) {
	s := service{Cloud: cloud}
	policy := s.policyAt(path, initial)
	var asked object
	if c.Method.Verb() == "getIamPolicy" {
		asked = object{"version": cmp.Or(c.Query.Get("options.requestedPolicyVersion"), c.Query.Get("optionsRequestedPolicyVersion"),
			strconv.Itoa(c.Body.Int("options.requestedPolicyVersion")))}
	} else if asked = c.Body.Obj("policy"); asked == nil && fieldAt(c.Method.Request, "bindings").Type != "" {
		asked = c.Body // Storage's is bare, and Compute's can be.
	} else if asked == nil {
		return nil, invalid("The request has no policy.")
	}
	if err := asked.Check(slices.Contains([]int{0, 1, 3}, asked.Int("version")), "version", "Must be 0, 1 or 3."); err != nil {
		return nil, err
	}
	if c.Method.Verb() == "setIamPolicy" {
		if err := s.changePolicy(c, policy, asked); err != nil {
			return nil, err
		}
		c.Synchronous = true
		s.Put(&core.Resource{Path: keyPolicy + path, Parent: keyPolicy, Body: core.Encode(policy), Maker: core.BySandbox, Claims: []string{core.KeyWith + path}})
	}
	if c.Method.API() == "storage" {
		policy["kind"], policy["resourceId"] = "storage#policy", "projects/_/buckets/"+path[strings.Index(path, "b/")+2:]
	}
	return inVersion(policy, asked.Int("version")), nil
}

func (s service) policyAt(path string, initial []any) object {
	if r := s.Lookup(keyPolicy + path); r != nil {
		return r.Object()
	}
	return object{"etag": "ACAB", "bindings": initial}
}

func hasConditions(policy object) bool {
	return slices.ContainsFunc(policy.Objects("bindings"), func(b object) bool { return b.Has("condition") })
}

// inVersion hides conditions from a reader of version 1, and marks the roles that had one.
func inVersion(policy object, version int) object {
	if policy["version"] = 1; version == 3 && hasConditions(policy) {
		policy["version"] = 3
	}
	for _, b := range policy.Objects("bindings") {
		if b.Has("condition") && version != 3 {
			b["role"] = b.Str("role") + "_withcond_" + core.StableID(string(core.Encode(b["condition"])))
			delete(b, "condition")
		}
	}
	policy.Prune()
	return policy
}

func (s service) changePolicy(c *core.Call, policy, sent object) error {
	switch etag := sent.Str("etag"); {
	case etag != "" && etag != policy["etag"] && (c.Method.API() == "storage" || c.Method.API() == "compute"):
		return core.ConditionNotMet("The policy's etag is out of date.")
	case etag != "" && etag != policy["etag"]:
		return core.Errorf(http.StatusConflict, "aborted", "There were concurrent policy changes. Read the policy again, and retry.")
	case sent.Int("version") != 3 && (hasConditions(sent) || etag != "" && hasConditions(policy)):
		return invalid("A policy with conditions must be written in version 3.")
	}
	mask := cmp.Or(c.Body.Str("updateMask"), "bindings,etag")
	if c.Method.API() == "compute" { // It takes no mask.
		mask += ",auditConfigs"
	}
	for term := range strings.SplitSeq(mask, ",") {
		switch strings.TrimSpace(term) {
		case "bindings":
			bindings, err := s.checkBindings(sent, policy)
			if err != nil {
				return err
			}
			policy["bindings"] = bindings
		case "auditConfigs", "audit_configs":
			policy.CopyFrom(sent, "auditConfigs")
		case "etag", "version":
		default:
			return invalid("The update mask has the unknown path '%s'.", term)
		}
	}
	policy["etag"] = newEtag()
	return nil
}

// checkBindings gives one binding for each role and condition that has members. Only new grants are checked.
func (s service) checkBindings(sent, old object) (bindings []any, err error) {
	merged := map[string]object{}
	for _, b := range sent.Objects("bindings") {
		role := b.Str("role")
		for _, member := range b.Strings("members") {
			if member = canonicalMember(member); !grants(old, member, func(r string) bool { return r == role }) {
				if err := cmp.Or(s.checkRole(role), s.checkMember(member)); err != nil {
					return nil, err
				}
			}
			if b.Has("condition") && b.Str("condition.expression") == "" {
				return nil, invalid("A condition needs an expression.")
			}
			key := role + " " + string(core.Encode(b["condition"]))
			if merged[key] == nil {
				merged[key] = object{}
				merged[key].CopyFrom(b, "role", "condition")
			}
			members := append(merged[key].Strings("members"), member)
			slices.Sort(members)
			merged[key]["members"] = core.AsList(slices.Compact(members))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(merged)) {
		bindings = append(bindings, merged[key])
	}
	return bindings, nil
}

// grants tells whether a policy gives the member a role that fits, under any condition.
func grants(policy object, member string, fits func(role string) bool) bool {
	return slices.ContainsFunc(policy.Objects("bindings"), func(b object) bool {
		return slices.Contains(b.Strings("members"), member) && fits(b.Str("role"))
	})
}

var (
	memberPattern = lazy.Compile(`^(allUsers|allAuthenticatedUsers|(deleted:)?(user|group|serviceAccount):[^@\s]+@[^@\s]+|` +
		`serviceAccount:\S+\.svc\.id\.goog\[\S+/\S+\]|domain:[^@\s]+|project(Owner|Editor|Viewer):\S+|(deleted:)?principal(Set|Hierarchy)?://.+)$`)
	rolePattern = lazy.Compile(`^((projects|organizations)/[^/]+/)?roles/[\w.]+$`)
)

func canonicalMember(member string) string {
	if kind, address, _ := strings.Cut(member, ":"); slices.Contains([]string{"user", "group", "serviceAccount", "domain"}, kind) {
		return kind + ":" + strings.ToLower(address)
	}
	return member
}

func (s service) checkMember(member string) error {
	if !memberPattern.MatchString(member) {
		return invalid("The member '%s' is of an unknown type. It needs a prefix such as user: or serviceAccount:.", member)
	}
	if email, ok := strings.CutPrefix(member, "serviceAccount:"); ok && (!s.accountExists(email) || AccountLags(s.Cloud, email)) {
		return invalid("Service account %s does not exist.", email)
	}
	return nil
}

func (s service) checkRole(role string) error {
	switch custom := s.read(roleKey(role)); {
	case !rolePattern.MatchString(role) || strings.Contains(role, "_withcond_"):
		return invalid("Role %s is not supported for this resource.", role)
	case !strings.HasPrefix(role, "roles/") && (custom == nil || custom.Bool("deleted")):
		return invalid("Role (%s) does not exist in the resource's hierarchy.", role)
	}
	return nil
}

// renameMember changes a member in every policy.
func (s service) renameMember(from, to string) {
	for _, path := range s.All(keyPolicy) {
		s.rewrite(path, func(policy object) {
			policy.Rewrite("bindings.members", func(member string) string {
				if member != from {
					return member
				}
				policy["etag"] = newEtag()
				return to
			})
		})
	}
}
