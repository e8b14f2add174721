package schema

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

var errNotDescribed = errors.New("it does not describe that kind")

// Read returns the schema of a collection's objects. Every user may read the OpenAPI document,
// but Kubernetes 1.23 does not serve it, so the CRD comes second.
func Read(ctx context.Context, collection *kube.Collection) (*Schema, error) {
	version, err := collection.ServedVersion(ctx)
	if err != nil {
		return nil, err
	}
	wanted := metav1.GroupVersionKind{Group: collection.Group, Version: version, Kind: collection.Kind}
	schema, openAPIErr := fromOpenAPI(ctx, collection.Cluster, wanted)
	if openAPIErr == nil {
		return schema, nil
	}
	schema, err = fromCRD(ctx, collection, version)
	if err != nil {
		return nil, fmt.Errorf("the OpenAPI document cannot be used (%w), nor the CRD: %w", openAPIErr, err)
	}
	return schema, nil
}

type openAPIJSON struct {
	Components struct {
		Schemas map[string]struct {
			Schema
			Kinds []metav1.GroupVersionKind `json:"x-kubernetes-group-version-kind"`
		} `json:"schemas"`
	} `json:"components"`
}

func fromOpenAPI(ctx context.Context, cluster *kube.Cluster, wanted metav1.GroupVersionKind) (*Schema, error) {
	var document openAPIJSON
	if err := kube.GetPath(ctx, cluster, &document, "/openapi/v3/apis", wanted.Group, wanted.Version); err != nil {
		return nil, err
	}
	for _, described := range document.Components.Schemas {
		if len(described.Kinds) == 1 && described.Kinds[0] == wanted {
			return &described.Schema, nil
		}
	}
	return nil, errNotDescribed
}

type crdJSON struct {
	Spec struct {
		Versions []struct {
			Name   string `json:"name"`
			Schema struct {
				Root *Schema `json:"openAPIV3Schema"`
			} `json:"schema"`
		} `json:"versions"`
	} `json:"spec"`
}

func fromCRD(ctx context.Context, collection *kube.Collection, version string) (*Schema, error) {
	crds := &kube.Collection{Cluster: collection.Cluster, Resource: kube.Resource{
		Kind: "CustomResourceDefinition", Group: "apiextensions.k8s.io",
		Plural: "customresourcedefinitions", Versions: []string{"v1"},
	}}
	raw, err := crds.Get(ctx, "", collection.String())
	if err != nil {
		return nil, err
	}
	var crd crdJSON
	if err := json.Unmarshal(raw, &crd); err != nil {
		return nil, err
	}
	for _, served := range crd.Spec.Versions {
		if served.Name == version && served.Schema.Root != nil {
			return served.Schema.Root, nil
		}
	}
	return nil, errNotDescribed
}
