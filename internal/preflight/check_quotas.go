package preflight

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/gce"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/lifecycle/fields"
)

// quota is a metric of a region, or of a project.
type quota struct {
	of     gcp.Ref
	metric string
}

// projectWide are the counts of regional objects that are limited for a whole project.
var projectWide = strings.Fields("SUBNETWORKS ROUTERS CPUS_ALL_REGIONS")

// usages returns all that the plan takes and gives back, with each group's VMs spelt out.
func (c *checker) usages() (used []usage) {
	for _, n := range c.needs {
		for _, u := range n.Usage {
			if u.Amount *= n.count; u.Metric != "" || u.Machine != "" {
				used = append(used, u)
				continue
			}
			// A later generation of a template has more on its name.
			at := slices.IndexFunc(c.all, func(other *needs) bool {
				return other.Template != "" && (u.Template == other.Template || strings.HasPrefix(string(u.Template), string(other.Template)+"-g"))
			})
			if at < 0 {
				used = append(used, usage{Scope: u.Scope, Metric: "INSTANCES", Amount: u.Amount})
				if u.Amount > 0 {
					c.report(Finding{Check: "quota", Status: Unknown, Message: "the CPUs and disks of a group whose template is not the blueprint's are not counted", Nodes: []string{n.Node}})
				}
				continue
			}
			for _, each := range c.all[at].TemplateUsage {
				each.Scope, each.Amount = u.Scope, each.Amount*u.Amount
				if used = append(used, each); each.Machine != "" && each.Amount > 0 && u.Scope.Zone() != "" && fields.Known(each.Machine) {
					n.Lookups = append(n.Lookups, u.Scope.Child("machineTypes", each.Machine))
				}
			}
		}
	}
	return slices.DeleteFunc(used, func(u usage) bool { return u.Amount == 0 || c.skipped[containerOf(u.Scope)] })
}

func (c *checker) checkQuotas(ctx context.Context) {
	wanted := map[quota]int{}
	for _, u := range c.usages() {
		project := gcp.Ref(containerOf(u.Scope))
		of := project
		if region := cmp.Or(u.Scope.Region(), gce.RegionOf(u.Scope.Zone())); region != "" {
			of = project.Child("regions", region)
		}
		holder, err := c.get(ctx, of)
		if holder == nil {
			if err != nil {
				c.say("quota", Unknown, "the quotas of %s: %s", placeName(of), why(err))
			}
			continue
		}
		if u.Machine != "" {
			cpus := c.cpusOf(ctx, u, holder)
			u.Amount, u.Metric = u.Amount*cpus, c.cpuMetric(u, holder)
			wanted[quota{project, "CPUS_ALL_REGIONS"}] += u.Amount
		}
		if u.Metric == solidDisks && limitOf(holder, solidDisks) == nil { // then one quota covers every type
			u.Metric = standardDisks
		}
		if limitOf(holder, u.Metric) == nil && slices.Contains(projectWide, u.Metric) {
			of = project
		}
		wanted[quota{of, u.Metric}] += u.Amount
	}
	enough, unlimited := map[gcp.Ref][]string{}, false
	for _, q := range slices.SortedFunc(maps.Keys(wanted), func(a, b quota) int { return cmp.Or(cmp.Compare(a.of, b.of), cmp.Compare(a.metric, b.metric)) }) {
		if wanted[q] <= 0 {
			continue
		}
		holder, err := c.get(ctx, q.of)
		limit := limitOf(holder, q.metric)
		most, inUse := number(limit, "limit", 0), number(limit, "usage", 0)
		switch {
		case err != nil:
			c.say("quota", Unknown, "the quotas of %s: %s", placeName(q.of), why(err))
		case limit == nil || most < 0:
			unlimited = true
		case inUse+wanted[q] <= most:
			enough[q.of] = append(enough[q.of], fmt.Sprintf("%s %d of %d", q.metric, inUse+wanted[q], most))
		default:
			c.report(Finding{
				Check: "quota", Status: Problem, Fix: []string{c.raise(q, inUse+wanted[q])},
				Message: fmt.Sprintf("the plan takes %d more %s in %s, where %d of %d are in use", wanted[q], q.metric, placeName(q.of), inUse, most),
			})
		}
	}
	for _, of := range slices.Sorted(maps.Keys(enough)) {
		c.say("quota", OK, "the plan leaves %s at %s", placeName(of), strings.Join(enough[of], ", "))
	}
	if unlimited && !slices.ContainsFunc(c.findings, func(f Finding) bool { return f.Check == "quota" }) {
		c.say("quota", OK, "none is in the plan's way")
	}
}

func placeName(of gcp.Ref) string { return cmp.Or(of.Region(), of.Project()) }

func limitOf(holder object, metric string) object {
	return fields.Find(holder, "quotas", "metric", metric)
}

var customMachine = lazy.Compile(`custom-(\d+)-`)

// cpusOf returns 0 for a type that cannot be read, which its lookup reports.
func (c *checker) cpusOf(ctx context.Context, u usage, region object) int {
	if match := customMachine.FindStringSubmatch(u.Machine); match != nil {
		cpus, _ := strconv.Atoi(match[1]) // an absurd one is GCP's to refuse
		return cpus
	}
	zone := cmp.Or(u.Scope.Zone(), path.Base(fields.String(region, "zones.0")))
	var machine object
	var err error
	if fields.Known(u.Machine) {
		machine, err = c.get(ctx, gcp.Ref(containerOf(u.Scope)).Child("zones", zone).Child("machineTypes", u.Machine))
	}
	if u.Amount > 0 && (err != nil || !fields.Known(u.Machine)) {
		c.say("quota", Unknown, "the CPUs of a machine type that cannot be read are not counted")
	}
	return number(machine, "guestCpus", 0)
}

// cpuMetric returns the quota that a VM's CPUs count against.
func (c *checker) cpuMetric(u usage, region object) string {
	family, _, _ := strings.Cut(u.Machine, "-")
	own := strings.ToUpper(family) + "_CPUS"
	switch {
	case u.Spot && number(limitOf(region, "PREEMPTIBLE_CPUS"), "limit", 0) > 0:
		return "PREEMPTIBLE_CPUS"
	case slices.Contains([]string{"n1", "e2", "f1", "g1", "custom"}, family), limitOf(region, "N2_CPUS") == nil: // no family has its own
		return "CPUS"
	case limitOf(region, own) == nil && u.Amount > 0:
		c.say("quota", Unknown, "%s does not list the quota of %s machines", region["name"], strings.ToUpper(family))
	}
	return own
}

// raise returns the command that asks Google for more.
func (c *checker) raise(q quota, value int) string {
	id, where := strings.ReplaceAll(q.metric, "_", "-")+"-per-project", []string(nil)
	if region := q.of.Region(); region != "" {
		id, where = id+"-region", []string{"--dimensions", "region=" + region}
	}
	email, isUser := strings.CutPrefix(c.member, "user:")
	if !isUser {
		email = "YOUR_ADDRESS"
	}
	return command("gcloud quotas preferences create --service "+computeHost,
		append([]string{"--project", q.of.Project(), "--quota-id", id, "--preferred-value", strconv.Itoa(value), "--email", email}, where...)...)
}
