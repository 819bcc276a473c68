"""Every account on the hub reads this, as /etc/jupyter/nbgrader_config.py."""

c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "course"
c.Exchange.root = "/srv/exchange"
