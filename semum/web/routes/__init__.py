"""The routes, a module for each topic. The factory finds them all."""
