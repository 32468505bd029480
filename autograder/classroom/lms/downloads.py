from autograder.classroom.intake.records import Sender as Sender
