"""What a language model does with a request: plan it, act, write code, debug it and look."""
