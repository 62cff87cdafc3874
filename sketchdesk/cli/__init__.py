"""The command line. Commands import the services when they run, so that help is instant."""
