package apispec

import "strings"

// A Method is one call of an API.
type Method struct {
	Document   *Document
	ID         string // such as compute.instances.insert
	Request    string // the body's schema; empty if there is no body
	Response   string
	HTTPMethod string
	Path       string // what follows the host, such as dns/v1/projects/{project}

	query func() map[string]Field
}

// API is the first part of the ID, such as compute.
func (m *Method) API() string { return m.Document.API }

// Verb is the last part of the ID, such as insert.
func (m *Method) Verb() string { return m.ID[strings.LastIndex(m.ID, ".")+1:] }

// Resource is the middle of the ID, such as instances.
func (m *Method) Resource() string { return m.ID[len(m.API())+1 : strings.LastIndex(m.ID, ".")] }

// Query gives the method's own query parameters. Do not change the result.
func (m *Method) Query() map[string]Field { return m.query() }
