"""What runs in the sandbox. It imports nothing of Ocula's, and nothing that it says is trusted."""
