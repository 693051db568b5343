"""What the OpenAPI description says of every operation: who may call it, and how it can fail."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import force_instance
from rest_framework import serializers

from groundwork.api.inputs import Input
from groundwork.api.policy import roles_for

ERRORS = {
    "4XX": "400: malformed, or a parameter names something that does not exist. 401: not signed in. "
    "403: not your role. 404: not found. 409: refused.",
    "503": "A job is still computing this. Try again after `Retry-After` seconds.",
}


class ErrorSerializer(serializers.Serializer[Any]):
    detail = serializers.CharField()


class EndpointSchema(AutoSchema):
    def get_summary(self) -> str:
        return super().get_description().partition("\n")[0].replace("`", "")

    def get_description(self) -> str:  # type: ignore[override]
        roles = " or ".join(role.lower() for role in roles_for(self.view, self.method))
        rest = super().get_description().partition("\n")[2]
        return f"{rest}\n\nFor {f'a {roles}' if roles else 'anyone who is signed in'}.".strip()

    def _map_basic_serializer(self, serializer: Any, direction: Any) -> Any:
        schema = super()._map_basic_serializer(serializer, direction)
        is_closed = direction == "request" and isinstance(force_instance(serializer), Input)
        return schema | {"additionalProperties": False} if is_closed else schema

    def _insert_field_validators(self, field: Any, schema: Any) -> None:
        super()._insert_field_validators(field, schema)
        if schema.get("type") == "array" and not getattr(field, "allow_empty", True):
            schema.setdefault("minItems", 1)

    def get_operation(self, *arguments: Any) -> Any:
        if operation := super().get_operation(*arguments):
            formats = (one["schema"] for one in operation.get("parameters", []) if one["name"] == "format")
            if any({"json", "csv"} <= {*schema.get("enum", [])} for schema in formats):
                operation["responses"]["200"]["content"]["text/csv"] = {"schema": {"type": "string"}}
            content = {
                "application/json": {"schema": self.resolve_serializer(ErrorSerializer, "response").ref}
            }
            for status, meaning in ERRORS.items():
                operation["responses"][status] = {"description": meaning, "content": content}
        return operation
