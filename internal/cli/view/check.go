package view

import (
	"strings"

	"github.com/fatih/color"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/preflight"
)

type checkJSON struct {
	OK          bool             `json:"ok"`
	Problems    int              `json:"problems"`
	Findings    []findingJSON    `json:"findings"`
	Diagnostics []diagnosticJSON `json:"diagnostics"`
}

type findingJSON struct {
	Check   string           `json:"check"`
	Status  preflight.Status `json:"status"`
	Message string           `json:"message"`
	Nodes   []string         `json:"nodes"`
	Fix     []string         `json:"fix"`
}

var statusColors = map[preflight.Status]color.Attribute{
	preflight.OK: color.FgGreen, preflight.Problem: color.FgRed, preflight.Warning: color.FgYellow, preflight.Unknown: color.FgYellow,
}

// Check prints each finding, with the commands that fix it.
func (v *View) Check(reply preflight.Reply, found blueprint.Diagnostics, problems int) error {
	if v.JSON {
		document := checkJSON{problems == 0, problems, []findingJSON{}, v.diagnosticsJSON(found)}
		for _, f := range reply.Findings {
			finding := findingJSON{f.Check, f.Status, v.hidden.Redact(f.Message), append([]string{}, f.Nodes...), []string{}}
			for _, fix := range f.Fix {
				finding.Fix = append(finding.Fix, v.hidden.Redact(fix))
			}
			document.Findings = append(document.Findings, finding)
		}
		return v.Out.JSON(document, true)
	}
	const indent = "         "
	v.Diagnostics(found)
	unknown := ""
	for _, f := range reply.Findings {
		text := strings.ReplaceAll(f.Check, "_", " ") + ": " + f.Message
		if len(f.Nodes) > 0 && f.Status != preflight.OK {
			text += " (for " + strings.Join(Abridge(f.Nodes), ", ") + ")"
		}
		label := v.Out.paint(statusColors[f.Status], string(f.Status)) + indent[len(f.Status):]
		for _, line := range WrapWords(v.Out.Clean(text), v.Out.width()-len(indent)) {
			v.Out.Linef("%s%s", label, line)
			label = indent
		}
		for _, fix := range f.Fix { // never wrapped, so that it can be pasted
			v.Out.Linef("%s  %s", indent, v.Out.paint(color.Bold, v.Out.Clean(fix)))
		}
		if f.Status == preflight.Unknown {
			unknown = " What is unknown may still stop an install."
		}
	}
	if problems == 0 {
		v.Out.Linef("\nNo problem was found.%s", unknown)
	} else {
		v.Out.Linef("\nFound %s. Nothing was changed.", Plural(problems, "problem"))
	}
	return nil
}

// roleJSON has only the fields that gcloud takes in a role's file.
type roleJSON struct {
	Title       string   `json:"title"`
	Description string   `json:"description"`
	Stage       string   `json:"stage"`
	Permissions []string `json:"includedPermissions"`
}

// Role prints a custom role, in either form as a file for gcloud.
func (v *View) Role(reply preflight.Reply, found blueprint.Diagnostics, problems int) error {
	if v.Diagnostics(found); problems > 0 {
		return nil
	}
	for _, note := range reply.Notes {
		v.Warn("%s", note)
	}
	role := roleJSON{"provision", "Installs, updates, scales, heals and uninstalls one blueprint.", "GA", append([]string{}, reply.Permissions...)}
	if v.JSON {
		return v.Out.JSON(role, true)
	}
	v.Out.Linef("# gcloud iam roles create ROLE --project PROJECT --file FILE")
	v.Out.Linef("title: %s\ndescription: %s\nstage: %s", role.Title, role.Description, role.Stage)
	if len(role.Permissions) == 0 {
		v.Out.Linef("includedPermissions: []")
	} else {
		v.Out.Linef("includedPermissions:\n- %s", strings.Join(role.Permissions, "\n- "))
	}
	return nil
}
