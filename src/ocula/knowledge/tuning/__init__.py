"""Teaching the local vision model a field's pictures. Only `captioner` and `training` use torch."""
