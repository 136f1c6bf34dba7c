"""From activities to weighted interests."""
